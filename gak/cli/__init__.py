"""The `gak` command."""

import sys
import warnings

from gak.cli.arguments import check_outputs, make_parser
from gak.cli.terminal import complain, use_utf_8


def main(argv: list[str] | None = None) -> int:
    use_utf_8()
    arguments = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: complain(message)
            check_outputs(arguments)
            arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has had enough
        return 141
    except (ValueError, OSError, MemoryError) as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
