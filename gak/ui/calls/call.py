"""A computation as a value. One Call gives its result, its cache key and its snippet."""

import inspect
import operator
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, Self

MISSING: Any = object()
Computation = Callable[[], Any]


class Call:
    """`function(*arguments, **options)`, not yet run. `compute.result` runs it.

    Arguments are hashable values, Calls, or lists and dicts of them. An attribute, an item or a
    call of a Call is another Call: `Call(gak.load, "Libras").resample(20).series[3]`.
    """

    __iter__ = None  # or Python would count through __getitem__ for ever

    def __init__(self, function: Any, /, *arguments: Any, **options: Any) -> None:
        self.function = function
        self.arguments = arguments
        self.options = options
        self.variable = ""
        self.activity = ""
        self.cost = 0.0
        self.value = MISSING

    def __getattr__(self, name: str) -> "Call":
        if name.startswith("_"):
            raise AttributeError(name)
        return Call(getattr, self, name)

    def __getitem__(self, index: Any) -> "Call":
        return Call(operator.getitem, self, index)

    def __call__(self, *arguments: Any, **options: Any) -> "Call":
        return Call(self, *arguments, **options)

    def named(self, variable: str) -> Self:
        """Give it a line of its own in snippets."""
        self.variable = variable
        return self

    def cached(self, activity: str, cost: float = 0) -> Self:
        """Share the result between visitors.

        activity: what its progress bar says.
        cost: roughly its nanoseconds. A long call runs in the background.
        """
        self.activity = activity
        self.cost = cost
        return self

    def with_value(self, value: Any, key: Hashable = None) -> Self:
        """Give it a result that is already known, and a key if the arguments do not settle that."""
        self.value = value
        self.key = key or self.key
        return self

    @cached_property
    def key(self) -> Hashable:
        return _key([self.function, self.arguments, self.options])

    def computation(self, value_of: Callable[["Call"], Any]) -> Computation:
        """What is left to do once the calls in it have their values. It can be pickled."""

        def resolved(part: Any) -> Any:
            if isinstance(part, list | tuple):
                return type(part)(map(resolved, part))
            if isinstance(part, dict):
                return {name: resolved(each) for name, each in part.items()}
            return value_of(part) if isinstance(part, Call) else part

        function, arguments, options = resolved([self.function, self.arguments, self.options])
        return partial(function, *arguments, **options)


def _key(part: Any) -> Hashable:
    if isinstance(part, Call):
        return part.key
    if isinstance(part, list | tuple | dict):
        return tuple(map(_key, part.items() if isinstance(part, dict) else part))
    if inspect.isfunction(part):  # a page defines its functions anew in every run
        if "<" in part.__qualname__:
            raise TypeError(
                f"{part.__qualname__} could hide a value from the key. Define it at the top level."
            )
        return part.__module__, part.__code__.co_filename, part.__qualname__
    return part
