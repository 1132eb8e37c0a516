"""The `gak` command."""

import sys
import warnings
from io import TextIOWrapper

from gak.cli.arguments import make_parser, refuse_to_overwrite


def _say(message: object) -> None:
    print("gak:", *str(message).splitlines(), file=sys.stderr)


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # a label may lie outside the console's code page
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: _say(message)
            refuse_to_overwrite(arguments)
            arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has had enough
        return 141
    except (ValueError, OSError, MemoryError) as error:
        _say(error)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
