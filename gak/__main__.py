"""The `gak` program, which is also `python -m gak`."""

import os
import sys


def run() -> None:
    try:
        from gak.cli import main  # here, so that Ctrl-C during the imports is quiet too

        status = main()
    except KeyboardInterrupt:
        status = 130
    if status in (130, 141):  # neither wait for abandoned threads, nor flush into a closed pipe
        os._exit(status)
    sys.exit(status)


if __name__ == "__main__":
    run()
