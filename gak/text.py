"""Users' text, kept as text in a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the line feed


def printable(text: object) -> str:
    r"""With each character that a terminal would obey spelt out, such as \x1b."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", str(text))
