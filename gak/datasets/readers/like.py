"""Gives the columns of a new table the roles that they had in the training file, where they fit."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from gak.datasets.errors import ask
from gak.datasets.readers.cells import are_text, are_whole, as_number, is_missing
from gak.datasets.readers.header import ALL_NAMES, INDEX_NAMES, NAMES
from gak.datasets.readers.options import NAMED_ROLES, Options
from gak.datasets.readers.plan import Plan, bare_name
from gak.datasets.reading import Reading

Roles = dict[int, str]  # by a column's position in the new table

_MAY_BE_ABSENT = ("label", "target", "group")
_SAMPLED_ROWS = 200


def follow_training(table: Plan, options: Options, like: Reading) -> Options:
    """Give out the remembered roles, and return the options with what they settle.

    The columns that the caller's own options pick must have their roles already.
    """
    if _has_comparable_names(table, like):
        roles = _roles_by_name(table, like)
        is_sibling = _is_sibling_by_name(table, like, roles)
    else:
        by_position = _roles_by_position(table, options, like)
        roles = by_position or {}
        is_sibling = by_position is not None
    is_sibling = is_sibling and options.shape in (None, like.layout)

    settled = _give_roles(table, options, roles, is_sibling)
    if is_sibling:
        settled["layout"] = f"{like.layout}-{'header' if table.header else 'no-header'}"
        settled |= _settle_the_rest(table, options, like, roles)
    elif _is_wide_after_long(table, like):
        settled["layout"] = "wide"
    return replace(options, **{k: v for k, v in settled.items() if getattr(options, k) is None})


def _give_roles(table: Plan, options: Options, roles: Roles, is_sibling: bool) -> dict[str, Any]:
    """Give all roles but the channels', and return the options that say the same."""
    settled: dict[str, Any] = {}
    for column, role in roles.items():
        if table.roles[column] or role == "channel":
            continue
        if role in NAMED_ROLES and getattr(options, role) is None:
            table.give(role, [column])
            settled[role] = table.keys([column])[0]
        elif role in NAMED_ROLES:  # the caller names another column, or none
            if table.header:
                table.give("left out", [column])
        elif role == "left out" and (is_sibling or not _is_named(table, column, ALL_NAMES)):
            table.give(role, [column])
    return settled


def _settle_the_rest(table: Plan, options: Options, like: Reading, roles: Roles) -> dict[str, Any]:
    """In a table of the training file's kind, say which roles no column has."""
    new = [column for column in table.having("") if column not in roles]
    newly_named = {
        role for role in NAMES if any(_is_named(table, column, NAMES[role]) for column in new)
    }
    described = {c for c in new if _is_named(table, c, ALL_NAMES | INDEX_NAMES)}
    if not table.having("label") and "label" not in newly_named:
        labels = [column for column in new if _holds_known_words(table, column, options)]
        described.update(labels)
        if labels and like.option("label") is not False:
            newly_named.add("label")

    values = [column for column in table.having("") if column not in described]
    if like.option("channels") is not None:
        values = [column for column in values if roles.get(column) == "channel"]
    is_complete = len(values) == like.n_channels or _are_other_values(table, like, values)

    settled: dict[str, Any] = {}
    for role in NAMES:
        is_settled = is_complete or like.option(role) is False
        if is_settled and role not in newly_named and not table.having(role):
            settled[role] = False
    if like.layout == "wide":
        settled.pop("time", None)
    if is_complete and values and options.channels is None and not table.is_saved:
        table.give("channel", values)
        settled["channels"] = ()  # there are no others
    return settled


def _are_other_values(table: Plan, like: Reading, values: list[int]) -> bool:
    """Whether the columns are all values, in a layout that may have any number of them."""
    if like.layout == "long" or like.option("channels") is not None:
        return False
    if any(are_text(table.cells(column, _SAMPLED_ROWS)) for column in values[:2] + values[-1:]):
        return False
    return like.layout == "columns" or len({table.stems[column] for column in values}) == 1


def _is_named(table: Plan, column: int, names: set[str]) -> bool:
    return bool(table.header) and table.names[column] in names


def _holds_known_words(table: Plan, column: int, options: Options) -> bool:
    known = {name for name in options.classes or () if as_number(name) is None}
    return bool(known) and not known.isdisjoint(table.cells(column, 20))


def _is_wide_after_long(table: Plan, like: Reading) -> bool:
    """Whether the header counts time steps, where the training file had a few channels."""
    if like.layout != "long" or not table.header or table.named(NAMES["time"] - {"t"}):
        return False
    stems = [table.stems[column] for column in table.having("")]
    stem = max(set(stems), key=stems.count, default="")
    return "#" in stem and like.n_channels == 1 and stems.count(stem) > 4


# Tables with names


def _has_comparable_names(table: Plan, like: Reading) -> bool:
    if not table.header:
        return False
    if not like.has_header:
        return not ALL_NAMES.isdisjoint(table.names)
    # pandas numbers the columns that have no names, and such a number is only a position.
    is_numbered = table.header == [str(column) for column in range(len(table.header))]
    return not (is_numbered and all(name == str(column) for column, name, _ in like.columns))


def _roles_by_name(table: Plan, like: Reading) -> Roles:
    if not like.has_header:
        return {}
    roles = {}
    for position, name, role in like.columns:
        found = [column for column, own in enumerate(table.header) if own == name]
        found = found or [c for c, own in enumerate(table.names) if own == bare_name(name)]
        if position in found:
            roles[position] = role
        elif len(found) == 1:
            roles[found[0]] = role
    return roles


def _is_sibling_by_name(table: Plan, like: Reading, roles: Roles) -> bool:
    """Whether the table has the training file's layout, to judge by its names."""
    if not like.has_header:
        n_values = len(table.roles) - sum(name in ALL_NAMES for name in table.names)
        return like.layout == "long" and n_values == like.n_channels
    remembered = [role for _, _, role in like.columns]
    found = list(roles.values())
    if like.layout == "columns":
        describing = table.named(NAMES["id"] | NAMES["label"])
        is_described = any(column not in roles for column in describing)
        return found.count("time") == remembered.count("time") and not is_described
    return found.count("channel") >= remembered.count("channel") / 2


# Tables without names


def _roles_by_position(table: Plan, options: Options, like: Reading) -> Roles | None:
    """The roles once the likeliest columns are taken to be absent, or None if nothing fits."""
    optional = [role for _, _, role in like.columns if role in _MAY_BE_ABSENT]
    scores = {}
    for count in range(len(optional) + 1):
        for absent in combinations(optional, count):
            if _may_lack(table, options, like, absent):
                scores[absent] = _score(table, options, like, absent)
    if not scores:
        return None
    best, *rivals = [absent for absent, score in scores.items() if score == max(scores.values())]
    roles = _positions(table, like, best)
    if rivals:
        unclear = [
            (column, role)
            for column, role in roles.items()
            if role in rivals[0] and not are_text(table.cells(column, _SAMPLED_ROWS))
        ]
        if unclear:
            column, role = unclear[0]
            cause = f"It is unclear whether {table.title(column)} holds the {role}s, or values."
            raise ask(cause, role, [*table.keys([column]), False])
    return roles


def _may_lack(table: Plan, options: Options, like: Reading, absent: tuple[str, ...]) -> bool:
    """Whether the options and the number of columns allow that just these roles are absent."""
    for _, _, role in like.columns:
        given = getattr(options, role) if role in _MAY_BE_ABSENT else None
        if given is not None and (given is False) != (role in absent):
            return False
    width = len(table.roles)
    expected = like.n_columns - len(absent)
    if like.layout == "long" or like.option("channels") is not None:
        return width == expected
    if width <= like.n_columns - like.n_channels - len(absent):
        return False
    return table.is_ragged or expected / 3 <= width <= expected * 3


def _positions(table: Plan, like: Reading, absent: tuple[str, ...]) -> Roles:
    """Columns after the values count from the end, as there may be more values or fewer."""
    gone = [position for position, _, role in like.columns if role in absent]
    others = {position for position, _, role in like.columns if role != "channel"}
    last_value = max(set(range(like.n_columns)) - others)
    growth = len(table.roles) - (like.n_columns - len(gone))
    roles = {}
    for position, _, role in like.columns:
        column = position - sum(each < position for each in gone)
        if position > last_value:
            column += growth
        if role not in absent and 0 <= column < len(table.roles):
            roles[column] = role
    return roles


def _score(
    table: Plan, options: Options, like: Reading, absent: tuple[str, ...]
) -> tuple[int, bool, int]:
    """How well it fits: by what the cells prove, then by the width, then by what they suggest."""
    roles = _positions(table, like, absent)
    is_even = not like.is_ragged and not table.is_ragged
    has_width = is_even and len(table.roles) == like.n_columns - len(absent)
    values = [c for c in range(len(table.roles)) if roles.get(c, "channel") == "channel"]
    value_cells = table.cells(values[len(values) // 2], _SAMPLED_ROWS) if values else []
    are_fractions = any((as_number(cell) or 0) % 1 for cell in value_cells)
    proof = 0
    hint = 0
    for column, role in roles.items():
        if role not in _MAY_BE_ABSENT:
            continue
        cells = table.row_ends() if _ends_row(table, column) else table.cells(column)
        filled = [cell for cell in cells[:_SAMPLED_ROWS] if not is_missing(cell)]
        share = _share_of_classes(filled, options) if role == "label" else 0.0
        if not filled:
            proof += 1
        elif are_text(filled):
            proof += -1 if role == "target" else share > 0
        elif role != "target" and share < 0.5 and not are_whole(filled):
            proof -= 1
        elif role == "label":
            proof += share == 1 and are_fractions
            hint += (share == 1) - (share < 0.5)
    return proof, has_width, hint


def _ends_row(table: Plan, column: int) -> bool:
    return table.is_ragged and column == len(table.roles) - 1


def _share_of_classes(cells: list[str], options: Options) -> float:
    """The share of the cells that name a known class, where 1.0 names the class 1."""
    names = {name.casefold() for name in options.classes or ()}
    numbers = {as_number(name) for name in names} - {None}
    known = [cell.casefold() in names or as_number(cell) in numbers for cell in cells]
    return sum(known) / max(1, len(known))
