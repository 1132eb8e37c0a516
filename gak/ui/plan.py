"""A table's plan as controls. A change becomes options of `load`, so a snippet can repeat it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from gak.datasets.readers.names import ALL_NAMES
from gak.datasets.readers.options import NAMED_ROLES, as_list
from gak.datasets.readers.tables.plan import ROLES, Plan, as_ranges
from gak.datasets.windows import read_extent
from gak.ui.files import Changes
from gak.ui.show import attempt, escape_markdown, refusal

LAYOUT_WORDS = {
    "wide": "A row is a series",
    "long": "A row is a time point",
    "columns": "A column is a series",
}
_WINDOW_BY_CUT = {"No": None, "At each new label or gap": "runs", "Into windows": 50}
_MAX_COLUMNS = 12
_SHOWN_ROWS = 4


@dataclass(frozen=True)
class PlanControls:
    """The controls for a plan that was made with these options. Each passes changes to `change`."""

    plan: Plan
    options: Changes
    key: str
    change: Callable[[Changes], None]

    def draw(self) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            self._layout()
            self._skipped_lines()
            self._header()
        self._columns()
        with st.container(horizontal=True):
            self._windows()
        refusal(self.key)

    def _wired(self, name: str, changes_for: Callable[[Any], Changes]) -> dict[str, Any]:
        """The arguments by which a widget makes the changes for its new value."""
        key = f"{self.key}_{name}"
        return {"key": key, "on_change": lambda: self.change(changes_for(st.session_state[key]))}

    def _layout(self) -> None:
        _, dash, header = self.options.get("layout", "").partition("-")
        layouts = list(LAYOUT_WORDS)
        st.selectbox(
            "Layout",
            layouts,
            index=layouts.index(self.plan.layout) if self.plan.layout else None,
            format_func=LAYOUT_WORDS.__getitem__,
            width=205,
            **self._wired("layout", lambda layout: {"layout": layout + dash + header}),
        )

    def _skipped_lines(self) -> None:
        st.text_input(
            f"{self.plan.unit.capitalize()}s to skip",
            as_ranges(self.plan.skipped),
            placeholder="such as 1-3, 7",
            width=125,
            **self._wired("skip", lambda text: {"skip": _skip_option(self.plan, text)}),
        )

    def _header(self) -> None:
        def with_header(has_header: bool) -> Changes:
            header = "header" if has_header else "no-header"
            return {
                "layout": f"{self.plan.layout or 'wide'}-{header}",
                "skip": _skip_option(self.plan, as_ranges(self.plan.skipped)),
            }

        st.toggle("It has a header", bool(self.plan.header), **self._wired("header", with_header))

    def _columns(self) -> None:
        st.caption(
            "The first rows, with each column's role. A group is what series share, such as a "
            "subject."
        )
        count = len(self.plan.roles)
        other = f"{self.key}_other"
        with st.container(horizontal=True, gap="xsmall"):
            for column in _shown_columns(self.plan, st.session_state.get(other)):
                self._column(column)
        if count > _MAX_COLUMNS:
            st.number_input(
                f"Show another of the {count:,} columns",
                min_value=1,
                max_value=count,
                value=None,
                key=other,
                placeholder="Its number",
                width=260,
            )

    def _column(self, column: int) -> None:
        plan = self.plan
        role = plan.roles[column]
        roles = [*ROLES, role] if role and role not in ROLES else list(ROLES)
        name = plan.header[column] if plan.header else ""
        role_column(
            name or f"Column {column + 1}",
            plan.cells(column, _SHOWN_ROWS),
            roles,
            role,
            **self._wired(f"role_{column}", partial(with_role, plan, self.options, column)),
        )

    def _windows(self) -> None:
        window = self.options.get("window")
        has_length = window not in (None, "runs")
        st.selectbox(
            "Cut long recordings",
            list(_WINDOW_BY_CUT),
            index=2 if has_length else 1 if window else 0,
            width=260,
            **self._wired("cut", lambda cut: {"window": _WINDOW_BY_CUT[cut], "step": None}),
        )
        if has_length:
            self._extent("window", "Points, or such as 2s", window)
            self._extent("step", "Step", self.options.get("step", window))

    def _extent(self, option: str, label: str, value: object) -> None:
        key = f"{self.key}_{option}"

        def changed() -> None:
            self.change({option: read_extent(st.session_state[key])})

        wiring: dict[str, Any] = {"on_change": attempt, "args": (self.key, changed)}
        st.text_input(label, str(value), key=key, width=140, **wiring)


def role_column(
    title: str, cells: Iterable[str], roles: list[str], role: str, **wiring: Any
) -> None:
    """A box for a column's role, above some of its cells."""
    with st.container(width=112, gap="xxsmall"):
        index = roles.index(role) if role else None
        st.selectbox(_clipped(title), roles, index=index, placeholder="?", **wiring)
        st.caption("  \n".join(_clipped(cell) or "·" for cell in cells))


def _clipped(text: str) -> str:
    """A name or a cell, as Markdown that fits its narrow column."""
    return escape_markdown(text if len(text) <= 13 else text[:12].rstrip() + "…")


def _shown_columns(plan: Plan, asked: int | None) -> list[int]:
    """All of a few. Of many: those at either end, those with a role, and the one asked for."""
    count = len(plan.roles)
    if count <= _MAX_COLUMNS:
        return list(range(count))
    shown = {0, 1, 2, 3, count - 1, *plan.having(*NAMED_ROLES), *plan.having("left out")[:4]}
    if asked:
        shown.add(asked - 1)
    return sorted(shown)


def _skip_option(plan: Plan, text: str) -> int | list[int]:
    """The option `skip` for a text such as "1-3, 7".

    Leading lines become a count, which also keeps any further line from being taken for a title.
    """
    numbers: set[int] = set()
    for first, last in re.findall(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,5}))?", text)[:100]:
        numbers.update(range(int(first), int(last or first) + 1))
    are_leading = numbers == set(range(plan.first, plan.first + len(numbers)))
    return len(numbers) if are_leading else sorted(numbers)


def with_role(plan: Plan, options: Changes, column: int, role: str) -> Changes:
    """The fewest changes to the options that give a column a role."""
    old_role = plan.roles[column]
    dropped = {found for key in as_list(options.get("drop")) for found in plan.find(key)}
    to_drop = sorted(dropped - {column})
    if role == "left out":
        to_drop.append(column)

    changes: Changes = {"drop": plan.keys(to_drop) or None}
    if old_role in NAMED_ROLES:
        changes[old_role] = False
    if role in NAMED_ROLES:
        changes[role] = plan.keys([column])[0]
    if "id" in (role, old_role):  # several columns may make the id
        others = [each for each in plan.having("id") if each != column]
        ids = plan.keys(sorted(others + [column] * (role == "id")))
        changes["id"] = ids if len(ids) > 1 else next(iter(ids), False)

    # The guess would not make such a column a channel, so the channels must be listed.
    is_passed_over = (
        not old_role
        or (old_role in NAMED_ROLES and plan.layout != "wide")
        or (old_role == "left out" and column not in dropped)
        or (plan.header and plan.names[column] in ALL_NAMES)
    )
    if "channels" in options or (role == "channel" and is_passed_over):
        channels = set(plan.having("channel", "")) - {column}
        if role == "channel":
            channels.add(column)
        changes["channels"] = plan.keys(sorted(channels))
    return changes
