"""The server forgets a visitor's data an hour after they leave, even if no one else comes."""

import gc
import threading
import time

from gak.ui import internals, visitors
from gak.ui.calls import cache

SECONDS_BETWEEN_SWEEPS = 60


def start_sweeping() -> None:
    threading.Thread(target=_sweep_for_ever, daemon=True).start()


def _sweep_for_ever() -> None:
    while True:
        time.sleep(SECONDS_BETWEEN_SWEEPS)
        visitors.forget_the_absent()
        cache.forget_unused(visitors.KEPT_SECONDS)
        internals.drop_expired_sessions()
        gc.collect()  # sessions refer to themselves
