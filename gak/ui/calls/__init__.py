"""A page states what it needs as a `Call`, which gives its result, its cache key and its code."""

from gak.ui.calls.call import Call
from gak.ui.calls.compute import Halt, progress_in, result
