"""What is remembered of a training file's columns, and how those of a new table follow it."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from gak.channels import numbered_channels
from gak.datasets.readers.cells import are_text, are_whole, as_number, has_fractions, is_missing
from gak.datasets.readers.names import ALL_NAMES, ALSO_MEASUREMENTS, INDEX_NAMES, NAMES, bare_name
from gak.datasets.readers.options import NAMED_ROLES, Options
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.roles import SAMPLED_ROWS
from gak.datasets.reading import Reading

Roles = dict[int, str]  # by a column's position in the new table
Settled = dict[str, Any]  # options of `load`

_MAY_BE_ABSENT = ("label", "target", "group")
_REMEMBERED_CHANNELS = 12
_NEVER_VALUES = ALL_NAMES - NAMES["group"] - ALSO_MEASUREMENTS


def reading_of(options: Options, plan: Plan | None) -> Reading:
    """What is remembered of a file that was read with these options, and by this plan."""
    if plan is None:
        return Reading(options.given(), options.in_stretches)
    channels = plan.having("channel")
    kept = set(plan.having(*NAMED_ROLES))
    if options.channels is None:
        kept.update(channels[:_REMEMBERED_CHANNELS], plan.having("left out"))
        kept.update(column for column in channels if _is_named(plan, column, ALL_NAMES))
    else:
        kept.update(channels)
    header = plan.header or ("",) * len(plan.roles)
    return Reading(
        options.given(),
        options.in_stretches,
        layout=plan.layout,
        has_header=bool(plan.header),
        n_columns=len(plan.roles),
        n_channels=len(channels),
        is_ragged=plan.is_ragged,
        columns=tuple((column, header[column], plan.roles[column]) for column in sorted(kept)),
        skipped=plan.marks,
        label_parts_ids=plan.label_parts_ids,
    )


def follow_training(plan: Plan, options: Options, like: Reading) -> tuple[Plan, Options]:
    """The plan with the remembered roles, and the options with what those settle.

    The columns that the caller's own options pick must have their roles already. A table that has
    the training file's layout is its sibling, and then no guess is left to make.
    """
    if _has_comparable_names(plan, like):
        roles = _roles_by_name(plan, like)
        is_sibling = _is_sibling_by_name(plan, like, roles)
    else:
        by_position = _roles_by_position(plan, options, like)
        roles = by_position or {}
        is_sibling = by_position is not None
    is_sibling = is_sibling and options.shape in (None, like.layout)

    plan, settled = _give_roles(plan, options, roles, is_sibling)
    if is_sibling:
        plan = replace(plan, label_parts_ids=plan.label_parts_ids or like.label_parts_ids)
        plan, absent = _settle_the_rest(plan, options, like, roles)
        settled |= absent
        settled["layout"] = f"{like.layout}-{'header' if plan.header else 'no-header'}"
    elif _is_wide_after_long(plan, like):
        settled["layout"] = "wide"
    settled = {name: value for name, value in settled.items() if getattr(options, name) is None}
    if any(_ends_row(plan, column) for column in plan.having("label")):
        settled["label"] = -1
    return plan, replace(options, **settled)


def with_training_channels(plan: Plan, options: Options) -> Plan:
    """What a model has as a channel is one, whatever it holds. Without names, their count tells."""
    names = tuple(options.training_channels)
    if not names or options.channels is not None or plan.is_saved:
        return plan
    if plan.header:
        return plan.with_role("channel", plan.named(set(map(bare_name, names)) - _NEVER_VALUES))
    numeric = [each for each in plan.undecided() if not are_text(plan.cells(each, SAMPLED_ROWS))]
    is_all = len(numeric) == len(names) > 1 and names == numbered_channels(len(names))
    return plan.with_role("channel", numeric if is_all else [])


def _give_roles(
    plan: Plan, options: Options, roles: Roles, is_sibling: bool
) -> tuple[Plan, Settled]:
    """The plan with all the roles but the channels', and the options that say the same."""
    settled: Settled = {}
    left_out = []
    for column, role in roles.items():
        if plan.roles[column] or role == "channel":
            continue
        if role in NAMED_ROLES and getattr(options, role) is None:
            plan = plan.with_role(role, [column])
            keys = plan.keys(plan.having(role))
            settled[role] = keys if len(keys) > 1 else keys[0]
        elif role in NAMED_ROLES:  # the caller names another column, or none
            if plan.header:
                left_out.append(column)
        elif is_sibling or not _is_named(plan, column, ALL_NAMES):
            left_out.append(column)
    return plan.with_role("left out", left_out), settled


def _settle_the_rest(
    plan: Plan, options: Options, like: Reading, roles: Roles
) -> tuple[Plan, Settled]:
    """A sibling's plan with its channels, and the options that say which roles no column has."""
    new = [column for column in plan.undecided() if column not in roles]
    newly_named = {
        role for role in NAMES if any(_is_named(plan, column, NAMES[role]) for column in new)
    }
    describing_names = ALL_NAMES | INDEX_NAMES
    describing = {column for column in new if _is_named(plan, column, describing_names)}
    if not plan.having("label") and "label" not in newly_named:
        labels = _holding_known_words(plan, new, options)
        describing.update(labels)
        if labels and like.option("label") is not False:
            newly_named.add("label")

    values = [column for column in plan.undecided() if column not in describing]
    if like.option("channels") is not None:
        values = [column for column in values if roles.get(column) == "channel"]
    is_complete = len(values) == like.n_channels or _are_other_values(plan, like, values)

    settled: Settled = {}
    for role in NAMES:
        is_settled = is_complete or like.option(role) is False
        if is_settled and role not in newly_named and not plan.having(role):
            settled[role] = False
    if like.layout == "wide":
        settled.pop("time", None)
    if is_complete and values and options.channels is None and not plan.is_saved:
        plan = plan.with_role("channel", values)
        settled["channels"] = ()  # there are no others
    return plan, settled


def _are_other_values(plan: Plan, like: Reading, values: list[int]) -> bool:
    """Whether the columns are all values, in a layout that may have any number of them."""
    if like.layout == "long" or like.option("channels") is not None:
        return False
    if any(are_text(plan.cells(column, SAMPLED_ROWS)) for column in values[:2] + values[-1:]):
        return False
    return like.layout == "columns" or len({plan.stems[column] for column in values}) == 1


def _is_named(plan: Plan, column: int, names: set[str]) -> bool:
    return bool(plan.header) and plan.names[column] in names


def _holding_known_words(plan: Plan, columns: list[int], options: Options) -> list[int]:
    """Those of the columns that name a known class, other than by a number."""
    known = {name for name in options.classes or () if as_number(name) is None}
    return [column for column in columns if known and not known.isdisjoint(plan.cells(column, 20))]


def _is_wide_after_long(plan: Plan, like: Reading) -> bool:
    """Whether the header counts time steps, where the training file had one channel."""
    if like.layout != "long" or not plan.header or plan.named(NAMES["time"] - {"t"}):
        return False
    counts = Counter(plan.stems[column] for column in plan.undecided())
    has_steps = any("#" in stem and count > 4 for stem, count in counts.most_common(1))
    return has_steps and like.n_channels == 1


# Tables with names


def _has_comparable_names(plan: Plan, like: Reading) -> bool:
    if not plan.header:
        return False
    if not like.has_header:
        return not ALL_NAMES.isdisjoint(plan.names)
    # pandas numbers the columns that have no names, and such a number is only a position.
    is_numbered = plan.header == tuple(map(str, range(len(plan.header))))
    return not (is_numbered and all(name == str(column) for column, name, _ in like.columns))


def _roles_by_name(plan: Plan, like: Reading) -> Roles:
    if not like.has_header:
        return {}
    roles = {}
    for position, name, role in like.columns:
        found = [column for column, own in enumerate(plan.header) if own == name]
        bare = bare_name(name)
        found = found or [column for column, own in enumerate(plan.names) if own == bare]
        if position in found:
            roles[position] = role
        elif len(found) == 1:
            roles[found[0]] = role
    return roles


def _is_sibling_by_name(plan: Plan, like: Reading, roles: Roles) -> bool:
    """Whether the table has the training file's layout, to judge by its names."""
    if not like.has_header:
        n_values = len(plan.roles) - sum(name in ALL_NAMES for name in plan.names)
        return like.layout == "long" and n_values == like.n_channels
    remembered = [role for _, _, role in like.columns]
    found = list(roles.values())
    if like.layout == "columns":
        describing = plan.named(NAMES["id"] | NAMES["label"])
        is_described = any(column not in roles for column in describing)
        return found.count("time") == remembered.count("time") and not is_described
    return found.count("channel") >= remembered.count("channel") / 2


# Tables without names


def _roles_by_position(plan: Plan, options: Options, like: Reading) -> Roles | None:
    """The roles once the likeliest columns are taken to be absent, or None if nothing fits."""
    optional = [role for _, _, role in like.columns if role in _MAY_BE_ABSENT]
    scores = {}
    for count in range(len(optional) + 1):
        for absent in combinations(optional, count):
            if _may_lack(plan, options, like, absent):
                scores[absent] = _score(plan, options, like, absent)
    if not scores:
        return None
    best, *rivals = [absent for absent, score in scores.items() if score == max(scores.values())]
    if not scores[best].has_width:  # the cells say one thing, and the width may say another
        rivals += [absent for absent, score in scores.items() if score.has_width]
    roles = _positions(plan, like, best)
    for column, role in roles.items():
        if rivals and role in rivals[0] and not are_text(plan.cells(column, SAMPLED_ROWS)):
            cause = f"It is unclear whether {plan.title(column)} holds the {role}s, or values."
            raise plan.ask(cause, role, [*plan.keys([column]), False])
    return roles


def _may_lack(plan: Plan, options: Options, like: Reading, absent: tuple[str, ...]) -> bool:
    """Whether the options and the number of columns allow that just these roles are absent."""
    for _, _, role in like.columns:
        given = getattr(options, role) if role in _MAY_BE_ABSENT else None
        if given is not None and (given is False) != (role in absent):
            return False
    width = len(plan.roles)
    expected = like.n_columns - len(absent)
    if like.layout == "long" or like.option("channels") is not None:
        return width == expected
    if width <= like.n_columns - like.n_channels - len(absent):
        return False
    return plan.is_ragged or expected / 3 <= width <= expected * 3


def _positions(plan: Plan, like: Reading, absent: tuple[str, ...]) -> Roles:
    """Columns after the values count from the end, as there may be more values or fewer."""
    gone = [position for position, _, role in like.columns if role in absent]
    others = {position for position, _, role in like.columns if role != "channel"}
    last_value = max(set(range(like.n_columns)) - others)
    growth = len(plan.roles) - (like.n_columns - len(gone))
    roles = {}
    for position, _, role in like.columns:
        column = position - sum(each < position for each in gone)
        if position > last_value:
            column += growth
        if role not in absent and 0 <= column < len(plan.roles):
            roles[column] = role
    return roles


class _Score(NamedTuple):
    """What the cells prove counts first, then the table's width, and then what they suggest."""

    proof: int
    has_width: bool
    hint: int


def _score(plan: Plan, options: Options, like: Reading, absent: tuple[str, ...]) -> _Score:
    """How well the table fits the training file without the absent roles."""
    roles = _positions(plan, like, absent)
    is_even = not like.is_ragged and not plan.is_ragged
    has_width = is_even and len(plan.roles) == like.n_columns - len(absent)
    values = [at for at in range(len(plan.roles)) if roles.get(at, "channel") == "channel"]
    middle = plan.cells(values[len(values) // 2], SAMPLED_ROWS) if values else []
    evidence = [
        _evidence_for(role, _filled_cells(plan, column), has_fractions(middle), options)
        for column, role in roles.items()
        if role in _MAY_BE_ABSENT
    ]
    proof = sum(each.proof for each in evidence)
    return _Score(proof, has_width, hint=sum(each.hint for each in evidence))


class _Evidence(NamedTuple):
    """Each is 1 where cells speak for a role, and −1 where they speak against it."""

    proof: int = 0
    hint: int = 0


def _evidence_for(
    role: str, cells: list[str], beside_fractions: bool, options: Options
) -> _Evidence:
    if not cells:
        return _Evidence(proof=1)  # a column that is kept for what is still unknown
    if role == "target":
        return _Evidence(proof=-1 if are_text(cells) else 0)
    share = _share_of_classes(cells, options) if role == "label" else 0.0
    if are_text(cells):
        return _Evidence(proof=int(share > 0))
    if share < 0.5 and not are_whole(cells):
        return _Evidence(proof=-1)
    if role == "group":
        return _Evidence()
    if share < 1:
        return _Evidence(hint=-1 if share < 0.5 else 0)
    # A column of one number proves nothing, as series may be padded with zeros.
    return _Evidence(proof=int(beside_fractions and len(set(cells)) > 1), hint=1)


def _filled_cells(plan: Plan, column: int) -> list[str]:
    cells = plan.row_ends() if _ends_row(plan, column) else plan.cells(column)
    return [cell for cell in cells[:SAMPLED_ROWS] if not is_missing(cell)]


def _ends_row(plan: Plan, column: int) -> bool:
    return plan.is_ragged and column == len(plan.roles) - 1


def _share_of_classes(cells: list[str], options: Options) -> float:
    """The share of the cells that name a known class, where 1.0 names the class 1."""
    names = {name.casefold() for name in options.classes or ()}
    numbers = {as_number(name) for name in names} - {None}
    known = [cell.casefold() in names or as_number(cell) in numbers for cell in cells]
    return sum(known) / max(1, len(known))
