"""Weka's ARFF: an attribute to a time step, or one relational attribute with a row to a channel."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gak.datasets.errors import DataError, ask, located
from gak.datasets.readers.cells import Numbers
from gak.datasets.readers.header import NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.plan import STEP_NUMBER, bare_name
from gak.datasets.readers.raw import RawSet, stack_channels
from gak.datasets.readers.source import Source

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{|\w+)""", re.IGNORECASE)
_QUOTED = r"""'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)\""""
_TOKEN = re.compile(_QUOTED + r"|%.*|\{[^}]*\}|([^\s,%{]+)")  # a cell, a comment or a weight
_ESCAPE = re.compile(r"\\(.)")
_NUMERIC = {"numeric", "real", "integer"}


def read_arff(source: Source) -> RawSet:
    source.options.allow("an ARFF file", "encoding", "label", "target")
    numbered = ((f"line {number}", line.strip()) for number, line in enumerate(source.lines(), 1))
    lines = ((place, line) for place, line in numbered if line and not line.startswith("%"))
    attributes, steps = _read_header(lines)
    options = _follow_training(attributes, source.options)
    role = "label" if options.target is None or options.target is False else "target"
    labelled = _has_label(attributes, role, getattr(options, role))
    kinds = [kind for _, kind in attributes[: len(attributes) - labelled]]
    if not kinds or not (kinds == ["relational"] or set(kinds) <= _NUMERIC):
        raise DataError(
            "Before the label, the attributes must all be numeric, or be one relational attribute."
        )
    raw, numbers = RawSet(), Numbers()
    for place, line in lines:
        with located(place):
            cells = _split(line, len(attributes))
            _check_count(cells, len(attributes))
            label = cells.pop().strip() if labelled else ""
            channels = [_split(row, steps) for row in cells[0].split("\n")] if steps else [cells]
            for channel in channels:
                _check_count(channel, steps or len(cells))
        series = stack_channels([numbers.convert(channel, place) for channel in channels], place)
        raw.add(series, place, **{f"{role}s": "" if label == "?" else label})
    numbers.check_marks()
    return raw


def _read_header(lines: Iterator[tuple[str, str]]) -> tuple[list[tuple[str, str]], int]:
    """The (name, type) of each attribute, and the number of attributes inside a relational one."""
    attributes: list[tuple[str, str]] = []
    steps, inside = 0, False
    for _, line in lines:
        if re.fullmatch(r"(?i)@data\s*(%.*)?", line):
            return attributes, steps
        if line.lower().startswith("@end"):
            inside = False
        elif match := _ATTRIBUTE.match(line):
            steps += inside
            if not inside:
                attributes.append((match[1].strip("'\""), match[2].lower()))
                inside = match[2].lower() == "relational"
    raise DataError("There is no @data line, so this is not an ARFF file.")


def _follow_training(attributes: list[tuple[str, str]], options: Options) -> Options:
    """The options, with what the training file says of a last attribute that is numeric."""
    like = options.like
    if like is None or options.label is not None or options.target is not None:
        return options
    if len(attributes) < 2 or attributes[-1][1] not in _NUMERIC:
        return options
    before, last = [bare_name(name) for name, _ in attributes[-2:]]
    is_time_step = STEP_NUMBER.sub("#", before) == STEP_NUMBER.sub("#", last)
    for role in ("target", "label"):
        column = bare_name(str(like.option(role)))
        if column == last or (column == "-1" and not is_time_step):
            return replace(options, label="-1") if role == "label" else replace(options, target=-1)
    is_settled = like.option("label") is not None or like.option("target") is not None
    if (is_time_step or is_settled) and last not in NAMES["label"]:
        return replace(options, label=False)
    return options


def _has_label(attributes: list[tuple[str, str]], role: str, option: object) -> bool:
    if not attributes:
        raise DataError("There is no @attribute line.")
    name, kind = attributes[-1]
    if option is False:
        return False
    if option is not None:
        if bare_name(str(option)) not in (bare_name(name), "-1"):
            raise ask(
                f"In an ARFF file only the last attribute can be the {role}.", role, [name, False]
            )
        return True
    if kind not in _NUMERIC:
        return kind != "relational"
    if bare_name(name) in NAMES["label"] or attributes[0][1] == "relational":
        return True
    raise ask(
        f"The last attribute, {name!r}, could be a label or a value, or else the target.",
        "label",
        [name, False],
    )


def _split(line: str, declared: int) -> list[str]:
    """As in Weka, commas and white space part the cells. Commas alone do where that gives the declared number."""
    if line.startswith("{"):
        raise DataError("Sparse ARFF is not read. Save the file with every value written out.")
    if (
        not re.search(r"""[%{'"]""", line) and line.count(",") == declared - 1
    ):  # an unquoted label may have spaces
        return line.split(",")
    tokens = (token for token in _TOKEN.finditer(line) if token.lastindex)
    return [token[3] or _ESCAPE.sub(_unescape, token[1] or token[2] or "") for token in tokens]


def _unescape(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]


def _check_count(cells: list[str], declared: int) -> None:
    if len(cells) != declared:
        raise DataError(f"There are {len(cells)} values where the header declares {declared}.")
