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
from gak.ui.calls.call import Call

_SHORT_NAMES = {"numpy": "np", "pandas": "pd", "gak": "gak", "gak.theory": "gak.theory"}
_LINE_LENGTH = 80


def snippet(call: Call) -> str:
    """A script that prints the call's result, and leaves it in a variable `numbers`."""
    script = _Script()
    last = f"numbers = {script.code(call)}\nprint(numbers)"
    imports = "\n".join(sorted(script.imports, key=lambda line: (line.startswith("from"), line)))
    return "\n\n".join(
        filter(None, [imports, *script.definitions.values(), "\n".join([*script.lines, last])])
    )


class _Script:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: dict[str, str] = {}
        self.lines: list[str] = []
        self.variables: dict[tuple[str, Hashable], str] = {}

    def code(self, part: Any) -> str:
        if isinstance(part, Call):
            return self._variable(part) if part.variable else self._expression(part)
        if isinstance(part, list):
            return _bracketed("[]", list(map(self.code, part)))
        if isinstance(part, dict):
            return _bracketed("{}", [f"{name!r}: {self.code(each)}" for name, each in part.items()])
        if isinstance(part, Kernel):
            self.imports.add("import gak")
            return f"gak.{part}"
        return self._function(part) if callable(part) else repr(part)

    def _variable(self, call: Call) -> str:
        if (place := (call.variable, call.key)) not in self.variables:
            expression, earlier = (
                self._expression(call),
                sum(name == call.variable for name, _ in self.variables),
            )
            self.variables[place] = f"{call.variable}_{earlier + 1}" if earlier else call.variable
            self.lines.append(f"{self.variables[place]} = {expression}")
        return self.variables[place]

    def _expression(self, call: Call) -> str:
        arguments = list(map(self.code, call.arguments))
        if call.function is getattr:
            return f"{arguments[0]}.{call.arguments[1]}"
        if call.function is operator.getitem:
            return "{}[{}]".format(*arguments)
        options = [f"{name}={self.code(value)}" for name, value in call.options.items()]
        return self.code(call.function) + _bracketed("()", arguments + options)

    def _function(self, function: Any) -> str:
        """A public function is imported. Any other is written out, with all that it uses."""
        name, home = function.__name__, _public_home(function)
        if home in _SHORT_NAMES:
            self._import(home.partition(".")[0])
            return f"{_SHORT_NAMES[home]}.{name}"
        self._provide(function)
        return name

    def _import(self, module: str) -> None:
        short = _SHORT_NAMES.get(module, module)
        self.imports.add(f"import {module}" + (f" as {short}" if short != module else ""))

    def _provide(self, used: Any) -> None:
        if inspect.ismodule(used):
            self._import(used.__name__)
        elif home := _public_home(used):
            self.imports.add(f"from {home} import {used.__name__}")
        elif used.__name__ not in self.definitions:
            self.definitions[used.__name__], names = _source(used.__code__)
            for name in sorted(names & used.__globals__.keys()):
                self._provide(used.__globals__[name])


def _public_home(thing: Any) -> str | None:
    """The shortest module that offers it to users."""
    path = thing.__module__.split(".")
    for module in (".".join(path[: depth + 1]) for depth in range(len(path))):
        is_offered = thing.__name__ in getattr(sys.modules.get(module), "__all__", ())
        if is_offered and (path[0] != "gak" or module in _SHORT_NAMES):
            return module
    return None


@cache
def _source(function: CodeType) -> tuple[str, set[str]]:
    source = inspect.getsource(function).rstrip()
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return source, names - {*function.co_varnames, *function.co_cellvars}


def _bracketed(brackets: str, items: list[str]) -> str:
    if (
        len(inside := ", ".join(items)) > _LINE_LENGTH
        and len(items) > 1
        and max(map(len, items)) > 10
    ):
        inside = "\n" + textwrap.indent("".join(f"{item},\n" for item in items), "    ")
    return brackets[0] + inside + brackets[1]
