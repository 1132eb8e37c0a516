"""A table's plan as controls. A change to one becomes options of `load`, so that a snippet can repeat it."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from gak.datasets.readers.header import ALL_NAMES
from gak.datasets.readers.options import NAMED_ROLES, as_list
from gak.datasets.readers.plan import ROLES, Plan, as_ranges
from gak.ui.show import escape_markdown

Changes = dict[str, Any]  # options of `load`, where None takes one away

LAYOUT_WORDS = {
    "wide": "A row is a series",
    "long": "A row is a time point",
    "columns": "A column is a series",
}
_CUT_WORDS = {None: "No", "runs": "At each new label or blank line", 1: "Into windows"}
_MAX_COLUMNS, _ROWS, _FIRST_WINDOW = 12, 4, 50


def plan_controls(
    plan: Plan, options: Changes, key: str, change: Callable[[Changes], None]
) -> None:
    def control(
        widget: Callable[..., Any],
        name: str,
        changes: Callable[[Any], Changes],
        *more: Any,
        **look: Any,
    ) -> None:
        own = f"{key}_{name}"
        widget(*more, key=own, on_change=lambda: change(changes(st.session_state[own])), **look)

    def with_header(has_header: bool) -> Changes:
        layout = f"{plan.layout or 'wide'}-{'header' if has_header else 'no-header'}"
        return {"layout": layout, "skip": _skip(plan, as_ranges(plan.skipped))}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        ending = "".join(options.get("layout", "").partition("-")[1:])
        control(
            st.selectbox,
            "layout",
            lambda shape: {"layout": shape + ending},
            "Layout",
            list(LAYOUT_WORDS),
            list(LAYOUT_WORDS).index(plan.layout) if plan.layout else None,
            LAYOUT_WORDS.get,
            width=205,
        )
        control(
            st.text_input,
            "skip",
            lambda text: {"skip": _skip(plan, text)},
            f"{plan.unit.capitalize()}s to skip",
            as_ranges(plan.skipped),
            placeholder="such as 1-3, 7",
            width=125,
        )
        control(st.toggle, "header", with_header, "It has a header", bool(plan.header))

    st.caption(
        "The first rows, with each column's role. A group is what series share, such as a subject."
    )
    shown = _shown_columns(plan, st.session_state.get(f"{key}_other"))
    with st.container(horizontal=True, gap="xsmall"):
        for column in shown:
            role, title = (
                plan.roles[column],
                (plan.header and plan.header[column]) or f"Column {column + 1}",
            )
            roles = list(dict.fromkeys([*ROLES, role or ROLES[0]]))
            with st.container(width=112, height=172, border=False, gap="xxsmall"):
                control(
                    st.selectbox,
                    f"role_{column}",
                    lambda role, at=column: with_role(plan, options, at, role),  # type: ignore[misc]
                    escape_markdown(_clipped(title)),
                    roles,
                    roles.index(role) if role else None,
                    placeholder="?",
                )
                st.caption(
                    "  \n".join(
                        escape_markdown(_clipped(cell)) or "·" for cell in plan.cells(column, _ROWS)
                    )
                )
    if len(plan.roles) > _MAX_COLUMNS:
        label = f"Show another of the {len(plan.roles):,} columns"
        st.number_input(
            label, 1, len(plan.roles), None, key=f"{key}_other", placeholder="Its number", width=260
        )

    window = options.get("window")
    with st.container(horizontal=True):
        control(
            st.selectbox,
            "cut",
            lambda cut: {"window": _FIRST_WINDOW if cut == 1 else cut, "step": None},
            "Cut long recordings",
            list(_CUT_WORDS),
            2 if isinstance(window, int) else int(bool(window)),
            _CUT_WORDS.get,
            placeholder="No",
            width=260,
        )
        for name, label in (
            (("window", "Points in one"), ("step", "Step")) if isinstance(window, int) else ()
        ):
            value = options.get(name, window)
            control(
                st.number_input,
                name,
                lambda n, name=name: {name: n},
                label,
                1,
                10**9,
                value,
                width=110,
            )  # type: ignore[misc]


def _clipped(text: str) -> str:
    return " ".join(text.split()) if len(text) <= 13 else " ".join(text[:12].split()) + "…"


def _shown_columns(plan: Plan, asked: int | None) -> list[int]:
    """Of many: those at either end, those with a role of their own, and the one that the visitor asks for."""
    if (count := len(plan.roles)) <= _MAX_COLUMNS:
        return list(range(count))
    special = [*plan.having(*NAMED_ROLES), *plan.having("left out")[:4]]
    return sorted({0, 1, 2, 3, count - 1, *special, (asked or 1) - 1})


def _skip(plan: Plan, text: str) -> int | list[int]:
    """Leading lines become a count, which also keeps any further line from being taken for a title."""
    ranges = re.findall(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,5}))?", text)[:100]
    numbers = sorted(
        {number for low, high in ranges for number in range(int(low), int(high or low) + 1)}
    )
    return (
        len(numbers) if numbers == list(range(plan.first, plan.first + len(numbers))) else numbers
    )


def with_role(plan: Plan, options: Changes, column: int, role: str) -> Changes:
    """The fewest changes that give a column a role."""
    old, (name,) = plan.roles[column], plan.keys([column])
    dropped = {found for key in as_list(options.get("drop")) for found in plan.find(key)}
    changes: Changes = {
        "drop": plan.keys(sorted(dropped - {column}) + [column] * (role == "left out")) or None
    }
    changes |= {old: False} if old in NAMED_ROLES else {}
    changes |= {role: name} if role in NAMED_ROLES else {}
    is_passed_over = (old == "left out" and column not in dropped) or (
        plan.header and plan.names[column] in ALL_NAMES
    )
    if "channels" in options or (role == "channel" and (is_passed_over or not old)):
        others = set(plan.having("channel", "")) - {column}
        changes["channels"] = plan.keys(sorted(others | {column} if role == "channel" else others))
    return changes
