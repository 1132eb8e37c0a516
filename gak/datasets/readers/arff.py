"""Weka's ARFF: an attribute to a time step, or one relational attribute with a row to a channel."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gak.datasets.errors import Answer, DataError, ask, located, question
from gak.datasets.readers.cells import Numbers
from gak.datasets.readers.names import NAMES, bare_name, stem_of
from gak.datasets.readers.options import Column, Options
from gak.datasets.readers.raw import RawSet, stack_channels
from gak.datasets.readers.source import Source

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{|\w+)""", re.IGNORECASE)
_DATA_TAG = re.compile(r"@data\s*(%.*)?", re.IGNORECASE)
_QUOTED = r"""'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)\""""
_TOKEN = re.compile(_QUOTED + r"|%.*|\{[^}]*\}|([^\s,%{]+)")  # a cell, a comment or a weight
_NOT_PLAIN = re.compile(r"""[%{'"]""")
_ESCAPE = re.compile(r"\\(.)")
_NUMERIC = {"numeric", "real", "integer"}


class Attribute(NamedTuple):
    name: str
    kind: str


def read_arff(source: Source) -> RawSet:
    source.options.allow("an ARFF file", "encoding", "label", "target")
    lines = _lines(source)
    attributes, n_steps = _read_header(lines)
    options = _follow_training(attributes, source.options)
    role = "label" if options.target is None or options.target is False else "target"
    has_label = _has_label(attributes, role, getattr(options, role))
    _check_kinds(attributes[:-1] if has_label else attributes)

    raw = RawSet()
    numbers = Numbers()
    for place, line in lines:
        with located(place):
            cells = _split(line, len(attributes))
            label = cells.pop().strip() if has_label else ""
            if n_steps:
                channels = [_split(row, n_steps) for row in cells[0].split("\n")]
            else:
                channels = [cells]
        series = stack_channels([numbers.convert(channel, place) for channel in channels], place)
        raw.add(series, place, **{f"{role}s": "" if label == "?" else label})
    numbers.check_marks()
    return raw


def _lines(source: Source) -> Iterator[tuple[str, str]]:
    """(place, text) of each line that is neither blank nor a comment."""
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line and not line.startswith("%"):
            yield f"line {number}", line


def _read_header(lines: Iterator[tuple[str, str]]) -> tuple[list[Attribute], int]:
    """The attributes, and the number of those inside a relational one."""
    attributes: list[Attribute] = []
    n_steps = 0
    is_inside = False
    for _, line in lines:
        if _DATA_TAG.fullmatch(line):
            return attributes, n_steps
        match = _ATTRIBUTE.match(line)
        if line.lower().startswith("@end"):
            is_inside = False
        elif match and is_inside:
            n_steps += 1
        elif match:
            attributes.append(Attribute(match[1].strip("'\""), match[2].lower()))
            is_inside = attributes[-1].kind == "relational"
    raise DataError("There is no @data line, so this is not an ARFF file.")


def _follow_training(attributes: list[Attribute], options: Options) -> Options:
    """The options, with what the training file says of a last attribute that is numeric."""
    like = options.like
    if like is None or options.label is not None or options.target is not None:
        return options
    if len(attributes) < 2 or attributes[-1].kind not in _NUMERIC:
        return options
    before, last = [bare_name(attribute.name) for attribute in attributes[-2:]]
    is_time_step = stem_of(before) == stem_of(last)
    for role in ("target", "label"):
        column = bare_name(str(like.option(role)))
        if column == last or (column == "-1" and not is_time_step):
            return replace(options, label=-1) if role == "label" else replace(options, target=-1)
    is_settled = like.option("label") is not None or like.option("target") is not None
    if (is_time_step or is_settled) and last not in NAMES["label"]:
        return replace(options, label=False)
    return options


def _has_label(attributes: list[Attribute], role: str, option: Column) -> bool:
    """Whether the last attribute has the role, which is "label" or "target"."""
    if not attributes:
        raise DataError("There is no @attribute line.")
    name, kind = attributes[-1]
    if option is False:
        return False
    if option is not None:
        if bare_name(str(option)) in (bare_name(name), "-1"):
            return True
        cause = f"In an ARFF file only the last attribute can be the {role}."
        raise ask(cause, role, [name, False])
    if kind not in _NUMERIC:
        return kind != "relational"
    if bare_name(name) in NAMES["label"] or attributes[0].kind == "relational":
        return True
    cause = f"The last attribute, {name!r}, could be a label or a value, or else the target."
    raise question(cause, [Answer("label", name), Answer("label", False), Answer("target", name)])


def _check_kinds(values: list[Attribute]) -> None:
    kinds = [attribute.kind for attribute in values]
    if not kinds or not (kinds == ["relational"] or set(kinds) <= _NUMERIC):
        raise DataError(
            "Before the label, the attributes must all be numeric, or be one relational attribute."
        )


def _split(line: str, declared: int) -> list[str]:
    """The `declared` number of cells. As in Weka, commas and white space part them."""
    if line.startswith("{"):
        raise DataError("Sparse ARFF is not read. Save the file with every value written out.")
    if line.count(",") == declared - 1 and not _NOT_PLAIN.search(line):
        return line.split(",")  # so that a label without quotes may have spaces
    tokens = (token for token in _TOKEN.finditer(line) if token.lastindex)
    cells = [token[3] or _ESCAPE.sub(_unescape, token[1] or token[2] or "") for token in tokens]
    if len(cells) != declared:
        raise DataError(f"There are {len(cells)} values where the header declares {declared}.")
    return cells


def _unescape(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]
