"""All that the commands print goes through here."""

import codecs
import sys
from io import TextIOWrapper

from gak.text import printable


def use_utf_8() -> None:
    """Windows gives redirected output its own code page, which lacks most of the world's letters.

    Its programs, Excel too, know UTF-8 by the byte-order mark.
    """
    for stream, encoding in ((sys.stdout, "utf-8-sig"), (sys.stderr, "utf-8")):
        if isinstance(stream, TextIOWrapper):
            is_recoded = codecs.lookup(stream.encoding).name != "utf-8" and not stream.isatty()
            stream.reconfigure(encoding=encoding if is_recoded else None, errors="backslashreplace")


def say(text: object) -> None:
    """Print a command's result."""
    print(printable(text))


def remark(text: object) -> None:
    """Print beside the result, so that a pipe does not get it."""
    print(printable(text), file=sys.stderr)


def complain(message: object) -> None:
    """Print an error or a warning, on one line."""
    remark("gak: " + str(message).replace("\n", " "))
