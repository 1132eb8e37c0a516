"""What the parts of a file's name mean, by a pattern such as "{label}_{group}_*"."""

import re
from functools import lru_cache
from pathlib import PurePath

from gak.datasets.errors import DataError

NAME_ROLES = ("label", "group", "target", "sensor")
_TOKEN = re.compile(r"(\{[^{}]*\}|\*|#)")
_LETTER_MEETS_DIGIT = r"(?:(?<=\D)(?=\d)|(?<=\d)(?=\D)|$)"
_WILDCARDS = {"*": "[^/]*?", "#": r"\d+"}


def entries_in(path: PurePath, pattern: str) -> dict[str, str] | None:
    """The text for each of the pattern's roles, or None if the path does not fit it.

    A pattern may leave out the suffix. With slashes, it also covers the folders above the file.
    """
    expression, roles = _compiled(pattern)
    tail = path.parts[-1 - pattern.count("/") :]
    with_suffix = "/".join(tail)
    match = expression.fullmatch(with_suffix.removesuffix(path.suffix))
    match = match or expression.fullmatch(with_suffix)
    if not match:
        return None
    parts: dict[str, list[str]] = {}
    for role, text in zip(roles, match.groups(), strict=True):
        parts.setdefault(role, []).append(text.strip())
    return {role: "_".join(texts) for role, texts in parts.items()}


def check_pattern(pattern: object) -> None:
    if not isinstance(pattern, str):
        raise DataError(f"names is a text such as '{{label}}_{{group}}_*', not {pattern!r}.")
    _compiled(pattern)


@lru_cache(maxsize=32)
def _compiled(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    """Each role and each * takes as little as it can, so "{group}_*" ends at the first _."""
    expression = ""
    roles = []
    tokens = _TOKEN.split(pattern)
    for at, token in enumerate(tokens):
        if not token and 0 < at < len(tokens) - 1:  # two parts meet, as in walk01
            expression += _LETTER_MEETS_DIGIT
        if _TOKEN.fullmatch(token) and token not in _WILDCARDS:
            roles.append(token[1:-1].strip().lower())
            expression += "([^/]+?)"
        else:
            expression += _WILDCARDS.get(token) or re.escape(token)
    unknown = [role for role in roles if role not in NAME_ROLES]
    if unknown or not roles:
        fault = f"has the unknown part {{{unknown[0]}}}" if unknown else "names no part"
        raise DataError(
            f"names={pattern!r} {fault}. The parts are {{label}}, {{group}}, {{target}} and "
            "{sensor}, with * for any text and # for a number."
        )
    return re.compile(expression, re.IGNORECASE), roles
