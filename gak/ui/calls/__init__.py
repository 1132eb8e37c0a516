"""A page states what it needs as a `Call`, which gives its result, its cache key and its code."""

from gak.ui.calls.call import Call
from gak.ui.calls.compute import Halt, result, start
from gak.ui.calls.jobs import Run
from gak.ui.calls.progress import mention_the_unwatched, progress_in, watch
