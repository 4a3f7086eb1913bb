"""Teaches numba the words of 128 bits, which LLVM has and numba does not. Importing this needs numba."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import from_dtype, types
from numba.core.cgutils import get_or_insert_function
from numba.core.typeconv import Conversion
from numba.extending import (
    NativeValue,
    box,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    unbox,
)

from gamegrader.solvers.hex.kernels import words

_BITS, _HALF = ir.IntType(128), ir.IntType(64)


class Word(types.Type):  # type: ignore[misc]
    """A signed integer. One of numba's own that meets it is widened."""

    bitwidth = 128

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


class Row(types.Record):  # type: ignore[misc]
    """A record that may have words among its fields, for which numba knows no numpy type."""

    @property
    def dtype(self) -> Any:
        return np.dtype(f"V{self.size}")


class WordModel(models.PrimitiveModel):  # type: ignore[misc]
    """In memory a word is a packed struct, since LLVM would take a bare one to be aligned to 16 bytes."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BITS)

    def get_data_type(self) -> Any:
        return ir.LiteralStructType([_BITS], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(None), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)


register_model(Word)(WordModel)
register_model(Row)(models.RecordModel)
WORD = Word("word128")


def entry_point(dispatcher: Any, table: Any) -> Any:
    """The machine code of `dfpn.solve`. It checks no types, so it takes only tables made like this one."""
    return dispatcher.compile((_type_of(table), types.int64, types.int64, WORD, WORD))


def _type_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(_type_of, value)), type(value))
    return types.Array(_element(value.dtype), value.ndim, "C", aligned=False)


def _element(dtype: Any) -> Any:
    if dtype.shape:
        return types.NestedArray(_element(dtype.base), dtype.shape)
    if not dtype.names:
        return WORD if dtype == words.PACKED.word else from_dtype(dtype)
    fields = [(name, {"type": _element(kind), "offset": at}) for name, (kind, at) in dtype.fields.items()]
    return Row(fields, dtype.itemsize, aligned=False)


def _define(function: Any, takes: tuple[Any, ...], gives: Any, emit: Callable[..., Any]) -> None:
    """`emit` gets LLVM's builder and the arguments, all as words."""

    def fits(*given: Any) -> Any:
        return gives if len(given) == len(takes) and all(map(isinstance, given, takes)) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, value, kind, WORD) for value, kind in pairs))

    # numba reads the parameters of a typer, so they must be spelt out.
    typer = (lambda a: fits(a)) if len(takes) == 1 else (lambda a, b: fits(a, b))
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *takes)(lower)


def _define_test(function: Any, prepare: Callable[..., Any]) -> None:
    """Tests several words in vector instructions. Their lower halves and their upper ones are merged."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def pick(vector: Any, lanes: list[int]) -> Any:
            return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))

        array, start, cells = values
        first = builder.gep(context.make_array(signature.args[0])(context, builder, array).data, [start])
        halves = builder.load(builder.bitcast(first, ir.VectorType(_HALF, 2 * width).as_pointer()), align=1)
        repeated = pick(builder.bitcast(cells, ir.VectorType(_HALF, 2)), [0, 1] * width)
        met = builder.and_(prepare(builder, halves), repeated)
        merged = builder.or_(*(pick(met, list(range(half, 2 * width, 2))) for half in (0, 1)))
        is_clear = builder.icmp_signed("==", merged, merged.type(None))
        return builder.zext(builder.bitcast(is_clear, ir.IntType(width)), _HALF)

    width = words.AT_ONCE
    type_callable(function)(lambda context: lambda array, start, cells: types.int64)
    lower_builtin(function, types.Array, types.Integer, Word)(lower)


def _trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.trunc(builder.cttz(word, ir.IntType(1)(1)), _HALF)


def _is_set(builder: Any, word: Any) -> Any:
    return builder.icmp_signed("!=", word, _BITS(0))


def _shift(name: str) -> Callable[..., Any]:
    return lambda builder, word, places: getattr(builder, name)(word, builder.and_(places, _BITS(127)))


for _takes in (Word, Word), (Word, types.Integer), (types.Integer, Word):
    for _name in "and_", "or_", "xor", "sub":
        for _function in getattr(operator, _name), getattr(operator, f"i{_name.rstrip('_')}"):
            _define(_function, _takes, WORD, getattr(ir.IRBuilder, _name))
    _define(operator.eq, _takes, types.boolean, lambda builder, a, b: builder.icmp_signed("==", a, b))
    _define(operator.ne, _takes, types.boolean, lambda builder, a, b: builder.icmp_signed("!=", a, b))
_define(operator.lshift, (Word, types.Integer), WORD, _shift("shl"))
_define(operator.rshift, (Word, types.Integer), WORD, _shift("ashr"))
_define(operator.invert, (Word,), WORD, ir.IRBuilder.not_)
_define(operator.neg, (Word,), WORD, ir.IRBuilder.neg)
_define(operator.not_, (Word,), types.boolean, lambda builder, a: builder.not_(_is_set(builder, a)))
_define(bool, (Word,), types.boolean, _is_set)
_define(words.word, (types.Integer,), WORD, lambda builder, a: a)
_define(words.bit, (types.Integer,), WORD, lambda builder, a: _shift("shl")(builder, _BITS(1), a))
_define(words.low_half, (Word,), types.int64, lambda builder, a: builder.trunc(a, _HALF))
for _kind in Word, types.Integer:
    _define(words.count, (_kind,), types.int64, lambda builder, a: builder.trunc(builder.ctpop(a), _HALF))
    _define(words.place, (_kind,), types.int64, _trailing_zeros)
_define_test(words.clear_in, lambda builder, halves: halves)
_define_test(words.set_in, ir.IRBuilder.not_)


@lower_cast(types.Integer, Word)  # type: ignore[untyped-decorator]
def _widen(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return (builder.sext if source.signed else builder.zext)(value, _BITS)


@unbox(Word)  # type: ignore[untyped-decorator]
def _from_python(kind: Any, number: Any, context: Any) -> Any:
    python, builder = context.pyapi, context.builder
    places = python.long_from_longlong(_HALF(64))
    upper = python.number_rshift(number, places)
    low_bits = get_or_insert_function(
        builder.module, ir.FunctionType(_HALF, [python.pyobj]), "PyLong_AsUnsignedLongLongMask"
    )
    low, high = (builder.zext(builder.call(low_bits, [half]), _BITS) for half in (number, upper))
    python.decref(places), python.decref(upper)
    return NativeValue(builder.or_(low, builder.shl(high, _BITS(64))), is_error=python.c_api_error())


@box(Word)  # type: ignore[untyped-decorator]
def _to_python(kind: Any, word: Any, context: Any) -> Any:
    python, builder = context.pyapi, context.builder
    low = python.long_from_ulonglong(builder.trunc(word, _HALF))
    high = python.long_from_longlong(builder.trunc(builder.ashr(word, _BITS(64)), _HALF))
    places = python.long_from_longlong(_HALF(64))
    upper = python.number_lshift(high, places)
    number = python.number_or(upper, low)
    for part in low, high, places, upper:
        python.decref(part)
    return number
