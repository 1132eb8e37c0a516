"""Gives the columns that no option and no name has placed their roles, by what they hold."""

from collections.abc import Sequence

from gak.datasets.errors import OWN_FORMAT, DataError
from gak.datasets.readers.names import NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables import keys, labels, roles, steady, texts, totals, wide
from gak.datasets.readers.tables.body import Body
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.times import (
    check_order,
    find_time,
    without_other_clocks,
)


def settle(
    plan: Plan, body: Body, options: Options, path_labels: Sequence[str]
) -> tuple[Plan, Body]:
    """The plan with every role, and the body without its totals.

    path_labels: for each of the plan's files, the label that its path gives, or "".
    """
    plan, body = totals.without_totals(plan, body, options)
    plan, body = texts.in_usual_spellings(plan, body, options)
    plan = texts.without_idle_columns(plan, body, options)
    plan = keys.without_row_ids(plan, body, options)
    if plan.layout == "wide":
        plan = wide.without_dates(plan, body, options)
    else:
        plan = find_time(plan, body, options)
    plan = roles.leave_out_rivals(plan, NAMES["time"])
    if plan.layout == "long":
        plan = keys.find_keys(plan, body, options)
    if plan.layout != "wide":
        plan = without_other_clocks(plan, body, options)
        check_order(plan, body, options)

    texts.check_for_dressed_numbers(plan, body, options)
    has_path_labels = bool(path_labels) and any(path_labels[file] for file in body.own_files)
    if has_path_labels:
        plan = labels.yield_to_paths(plan, body, options, path_labels)
    elif plan.layout != "columns":
        plan = labels.find_label(plan, body, options)
    plan = texts.without_other_texts(plan, body, options)

    if plan.layout == "wide":
        wide.check_values(plan, options, has_path_labels)
        totals.check_edges(plan, body, options)
    if plan.layout == "long":
        plan = steady.without_settings(plan, body)
        steady.check_steady_columns(plan, body, options, has_path_labels)
        plan = roles.leave_out_codes(plan)
    plan = _rest_as_channels(plan, options)
    return labels.tell_target_from_label(plan, body, options), body


def _rest_as_channels(plan: Plan, options: Options) -> Plan:
    """The columns that have no role by now are the values, unless the options list those."""
    plan = plan.with_role("channel" if options.channels is None else "left out", plan.undecided())
    if plan.having("channel"):
        return plan
    named = plan.having("label")
    if named and options.label is None:
        cause = f"There are no values, unless {plan.title(named[0])} holds them."
        raise plan.ask(cause, "label", [False])
    raise DataError(f"There is no column of values. {OWN_FORMAT}", plan=plan)
