"""A numba type for LANES doubles side by side. LLVM splits it over the registers of any CPU.

`+`, `-`, `*` and `/` work between vectors, and between a vector and a float.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
)

from gak.engine.compiling import inline


def _has_avx_512() -> bool:
    """Whether numba compiles for it. Its cache is keyed by the same."""
    settings: Any = config  # numba fills this module from the environment
    if settings.CPU_FEATURES is not None:
        return "+avx512f" in settings.CPU_FEATURES
    try:
        return bool(settings.ENABLE_AVX and binding.get_host_cpu_features().get("avx512f"))
    except RuntimeError:  # LLVM does not know this processor
        return False


# The distances keep four vectors of sums, which must leave half the registers free. AVX2 and NEON
# hold 64 doubles.
LANES = 16 if _has_avx_512() else 8

Vector = Any  # exists only inside compiled code
_intrinsic: Any = intrinsic  # its stub does not know that the first argument is left out of calls

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)
# The only liberty LLVM may take is to fuse a*b + c. Infinities and the order of sums stay as
# written.
_FLAGS = ("contract",)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _DOUBLES)


def _broadcast(builder: Any, value: Any) -> Any:
    if value.type == _DOUBLES:
        return value
    first = builder.insert_element(_DOUBLES(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(emit: Callable[..., Any], function: Any = None) -> Any:
    """Teach numba a function of vectors or floats.

    `emit(builder, *vectors)` writes its IR.
    """
    is_operator = function is not None
    function = function or (lambda *operands: None)

    def result(*operands: Any) -> Any:
        return None if is_operator and _VECTOR not in operands else _VECTOR

    def lower(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return emit(builder, *(_broadcast(builder, operand) for operand in operands))

    if emit.__code__.co_argcount == 2:
        type_callable(function)(lambda context: lambda a: result(a))
        signatures: list[tuple[Any, ...]] = [(_VECTOR,), (types.float64,)]
    else:
        type_callable(function)(lambda context: lambda a, b: result(a, b))
        signatures = [(_VECTOR, _VECTOR), (_VECTOR, types.float64), (types.float64, _VECTOR)]
    for signature in signatures:
        lower_builtin(function, *signature)(lower)
    return function


def _llvm(builder: Any, name: str, a: Any) -> Any:
    signature = ir.FunctionType(_DOUBLES, [_DOUBLES])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f64", fnty=signature)
    return builder.call(function, [a])


def _on_bits(builder: Any, instruction: Any, a: Any, b: int) -> Any:
    return builder.bitcast(
        instruction(builder.bitcast(a, _INTEGERS), _INTEGERS([b] * LANES)), _DOUBLES
    )


_lanewise(lambda code, a, b: code.fadd(a, b, flags=_FLAGS), operator.add)
_lanewise(lambda code, a, b: code.fsub(a, b, flags=_FLAGS), operator.sub)
_lanewise(lambda code, a, b: code.fmul(a, b, flags=_FLAGS), operator.mul)
_lanewise(lambda code, a, b: code.fdiv(a, b), operator.truediv)

splat = _lanewise(lambda code, a: a)
maximum = _lanewise(lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
minimum = _lanewise(lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))
is_at_least = _lanewise(
    lambda code, a, b: code.uitofp(code.fcmp_ordered(">=", a, b), _DOUBLES)
)  # 1 or 0
sqrt = _lanewise(lambda code, a: _llvm(code, "sqrt", a))
nearest_whole = _lanewise(lambda code, a: _llvm(code, "rint", a))

# A double is a sign, 11 bits of exponent and 52 of fraction. These move the two fields.
_low_bits_to_exponent = _lanewise(lambda code, a: _on_bits(code, code.shl, a, 52))
_exponent_to_low_bits = _lanewise(
    lambda code, a: _on_bits(code, code.or_, _on_bits(code, code.lshr, a, 52), (1023 + 52) << 52)
)
mantissa_of = _lanewise(
    lambda code, a: _on_bits(code, code.or_, _on_bits(code, code.and_, a, 2**52 - 1), 1023 << 52)
)
# Adding this to a small whole number leaves the number, with the exponent's bias, in the low bits.
_BIAS_IN_LOW_BITS = 2.0**52 + 1023


@inline
def power_of_two(whole: Vector) -> Vector:
    """2**whole, for whole numbers from -1022 to 1023."""
    return _low_bits_to_exponent(whole + _BIAS_IN_LOW_BITS)


@inline
def exponent_of(positive: Vector) -> Vector:
    return _exponent_to_low_bits(positive) - _BIAS_IN_LOW_BITS


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


@_intrinsic
def load(typing_context: Any, array: Any, at: Any) -> Any:
    """The LANES values from flat position `at` of a C-ordered array. Bounds are not checked."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return _VECTOR(array, types.intp), lower


@_intrinsic
def spread(typing_context: Any, array: Any, at: Any) -> Any:
    """The one value at that position, in every lane."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(builder, builder.load(_address(context, builder, signature, arguments)))

    return _VECTOR(array, types.intp), lower


@_intrinsic
def store(typing_context: Any, array: Any, at: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return types.none(array, types.intp, _VECTOR), lower


def polynomial(coefficients: Any) -> Callable[[Vector], Vector]:
    """A compiled function for these coefficients, the constant first, by Horner's rule."""

    def emit(builder: Any, x: Any) -> Any:
        *lower_terms, total = (_DOUBLES([float(c)] * LANES) for c in coefficients)
        for term in reversed(lower_terms):
            total = builder.fadd(builder.fmul(total, x, flags=_FLAGS), term, flags=_FLAGS)
        return total

    return _lanewise(emit)
