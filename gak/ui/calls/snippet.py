"""The lines of Python that repeat a Call with the library's public names."""

import ast
import inspect
import operator
import sys
import textwrap
from collections.abc import Hashable
from functools import cache
from types import CodeType
from typing import Any

from gak.kernels import Kernel
from gak.step import Step
from gak.ui.calls.call import Call

_SHORT_NAMES = {"numpy": "np", "pandas": "pd", "gak": "gak", "gak.theory": "gak.theory"}
_LINE_LENGTH = 80
_SHORT_ITEM = 10  # a list of such, as of numbers, stays on one line


def snippet(call: Call) -> str:
    """A script that prints the call's result, and leaves it in a variable `numbers`."""
    script = _Script()
    last = script.code(call)
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    body = [*script.lines, f"numbers = {last}", "print(numbers)"]
    paragraphs = ["\n".join(imports), *script.definitions.values(), "\n".join(body)]
    return "\n\n".join(filter(None, paragraphs))


class _Script:
    """Gives the code for a value, and gathers all that must come before that code."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: dict[str, str] = {}  # the source of each function that is not public
        self.lines: list[str] = []
        self.variables: dict[tuple[str, Hashable], str] = {}  # by a call's own name and its key

    def code(self, part: Any) -> str:
        if isinstance(part, Call):
            return self._variable(part) if part.variable else self._expression(part)
        if isinstance(part, list):
            return _bracketed("[]", [self.code(each) for each in part])
        if isinstance(part, dict):
            return _bracketed("{}", [f"{name!r}: {self.code(each)}" for name, each in part.items()])
        if isinstance(part, Kernel):
            self._import("gak")
            return f"gak.{part}"
        if isinstance(part, Step):
            self._import("gak")
            return f"gak.views.{part}"
        return self._function(part) if callable(part) else repr(part)

    def _variable(self, call: Call) -> str:
        """The variable that holds a named call. Different calls of one name are numbered."""
        known_as = call.variable, call.key
        if known_as not in self.variables:
            expression = self._expression(call)
            namesakes = sum(name == call.variable for name, _ in self.variables)
            variable = f"{call.variable}_{namesakes + 1}" if namesakes else call.variable
            self.variables[known_as] = variable
            self.lines.append(f"{variable} = {expression}")
        return self.variables[known_as]

    def _expression(self, call: Call) -> str:
        arguments = [self.code(each) for each in call.arguments]
        if call.function is getattr:
            return f"{arguments[0]}.{call.arguments[1]}"
        if call.function is operator.getitem:
            return f"{arguments[0]}[{arguments[1]}]"
        options = [f"{name}={self.code(value)}" for name, value in call.options.items()]
        return self.code(call.function) + _bracketed("()", arguments + options)

    def _function(self, function: Any) -> str:
        home = _public_home(function)
        if home in _SHORT_NAMES:
            self._import(home.partition(".")[0])
            return f"{_SHORT_NAMES[home]}.{function.__name__}"
        self._provide(function)
        return function.__name__

    def _import(self, module: str) -> None:
        short = _SHORT_NAMES.get(module, module)
        self.imports.add(f"import {module}" if short == module else f"import {module} as {short}")

    def _provide(self, used: Any) -> None:
        """Import a module or a public name. Write any other function out, with all that it uses."""
        if inspect.ismodule(used):
            self._import(used.__name__)
            return
        home = _public_home(used)
        if home:
            self.imports.add(f"from {home} import {used.__name__}")
        elif used.__name__ not in self.definitions:
            source, outside_names = _source(used.__code__)
            self.definitions[used.__name__] = source
            for name in sorted(outside_names & used.__globals__.keys()):
                self._provide(used.__globals__[name])


def _public_home(thing: Any) -> str | None:
    """The shortest module that offers it to users."""
    path = thing.__module__.split(".")
    for depth in range(1, len(path) + 1):
        module = ".".join(path[:depth])
        is_public = path[0] != "gak" or module in _SHORT_NAMES
        if is_public and thing.__name__ in getattr(sys.modules.get(module), "__all__", ()):
            return module
    return None


@cache
def _source(function: CodeType) -> tuple[str, set[str]]:
    """A function's source, and the names in it that are not its own."""
    source = inspect.getsource(function).rstrip()
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return source, names - {*function.co_varnames, *function.co_cellvars}


def _bracketed(brackets: str, items: list[str]) -> str:
    """The items between a pair of brackets: on one line if they fit, and else one to a line."""
    inside = ", ".join(items)
    if len(inside) > _LINE_LENGTH and len(items) > 1 and max(map(len, items)) > _SHORT_ITEM:
        inside = "\n" + textwrap.indent("".join(f"{item},\n" for item in items), "    ")
    return brackets[0] + inside + brackets[1]
