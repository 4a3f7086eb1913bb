"""The names that every program starts with. Where it can, each pays and then calls Python's own function."""

import functools
import itertools
import math
import operator
import re
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gamegrader.generators.interpreter.arithmetic import binary, entries, number
from gamegrader.generators.interpreter.meter import Meter, bits
from gamegrader.generators.interpreter.values import Function, Lazy, as_set, call, listed, show, stream
from gamegrader.solvers import OverBudget

Builtin = Callable[..., Any]

_MOST_DIGITS = 1_000


def text(meter: Meter, value: Any = "", /) -> str:
    return value if type(value) is str else represented(meter, value)


def represented(meter: Meter, value: Any, /) -> str:
    meter.spend(3 * meter.weigh(value))
    return show(value)


def formatted(meter: Meter, value: Any, form: Any = "", /) -> str:
    if form == "":
        return text(meter, value)
    meter.spend(meter.weigh(value) + len(form))
    for width in re.findall(r"\d+", form):
        meter.spend(int(width[:10]) if len(width) < 10 else 10**10)
    if form.endswith("n"):
        raise OverBudget("the format “n” depends on the machine")
    return format(float(value) if type(value) is Fraction else value, form)


def sorted_list(meter: Meter, values: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    elements = listed(meter, values)
    keys = elements if key is None else [call(meter, key, element) for element in elements]
    meter.spend(meter.weigh(keys) * len(keys).bit_length())
    return [elements[index] for index in sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)]


def _extreme(choose: Builtin) -> Builtin:
    def extreme(meter: Meter, /, *values: Any, key: Any = None, **default: Any) -> Any:
        def paid_key(element: Any) -> Any:
            compared = element if key is None else call(meter, key, element)
            meter.weigh(compared)
            return compared

        if len(values) == 1:
            values = (values[0] if type(values[0]) is Lazy else listed(meter, values[0]),)
        return choose(*values, key=paid_key, **default)

    return extreme


def _sum(meter: Meter, values: Any, /, start: Any = 0) -> Any:
    if type(start) is str:
        raise TypeError("strings cannot be summed: use ''.join")
    return functools.reduce(functools.partial(binary, meter, operator.add), stream(meter, values), start)


def _prod(meter: Meter, values: Any, /, *, start: Any = 1) -> Any:
    return functools.reduce(functools.partial(binary, meter, operator.mul), stream(meter, values), start)


def _plain(function: Builtin) -> Builtin:
    """For a function that does not iterate, and whose work is within the size of its arguments."""

    def plain(meter: Meter, /, *arguments: Any, **named: Any) -> Any:
        meter.weigh([*arguments, *named.values()])
        result = function(*arguments, **named)
        return number(meter, result) if type(result) in (int, float, Fraction) else result

    return plain


def _float(meter: Meter, value: Any = 0, /) -> Any:
    return Fraction(value) if isinstance(value, int | Fraction) else _plain(float)(meter, value)


def _round(meter: Meter, /, number: Any, ndigits: Any = None) -> Any:
    if ndigits is not None:
        if abs(operator.index(ndigits)) > _MOST_DIGITS:
            raise OverBudget(f"a number is rounded to more than {_MOST_DIGITS:,} digits")
        meter.spend(20 + abs(ndigits))
    return _plain(round)(meter, number, ndigits)


def _pow(meter: Meter, /, base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return binary(meter, operator.pow, base, exp)
    base, exp, mod = map(operator.index, (base, exp, mod))
    meter.spend((bits(base) + bits(exp) + bits(mod)) * (1 + bits(mod) // 32))
    return pow(base, exp, mod)


def _is_instance(meter: Meter, value: Any, kind: Any, /) -> bool:
    meter.weigh(kind)
    if type(kind) is tuple:
        return any(_is_instance(meter, value, one) for one in kind)
    if type(kind) is not Function or not kind.kinds:
        raise TypeError("isinstance() arg 2 must be a type or a tuple of types")
    return isinstance(value, kind.kinds)


def _type(_: Meter, value: Any, /) -> Function:
    if type(value) not in TYPE_OF:
        raise OverBudget("the type of a function, a view or an iterator is not supported")
    return TYPE_OF[type(value)]


def _zip(meter: Meter, /, *sources: Any, strict: Any = False) -> Lazy:
    return Lazy(meter, zip(*[stream(meter, source) for source in sources], strict=strict))


def _map(meter: Meter, function: Any, first: Any, /, *more: Any) -> Lazy:
    sources = [stream(meter, source) for source in (first, *more)]
    return Lazy(meter, map(functools.partial(call, meter, function), *sources))


def _filter(meter: Meter, function: Any, values: Any, /) -> Lazy:
    test = None if function is None else functools.partial(call, meter, function)
    return Lazy(meter, filter(test, stream(meter, values)))


def _reduce(meter: Meter, function: Any, values: Any, /, *start: Any) -> Any:
    return functools.reduce(functools.partial(call, meter, function), stream(meter, values), *start)


def _count(meter: Meter, /, start: Any = 0, step: Any = 1) -> Lazy:
    add = functools.partial(binary, meter, operator.add)
    return Lazy(meter, itertools.accumulate(itertools.repeat(+step), add, initial=+start))


def _product(meter: Meter, /, *sources: Any, repeat: Any = 1) -> Lazy:
    meter.spend(max(operator.index(repeat), 0) * (1 + len(sources)))
    rows = itertools.product(*[listed(meter, source) for source in sources], repeat=repeat)
    return Lazy(meter, (tuple(listed(meter, row)) for row in rows))


def _combinations(meter: Meter, /, iterable: Any, r: Any) -> Lazy:
    meter.spend(max(operator.index(r), 0))
    rows = itertools.combinations(listed(meter, iterable), r)
    return Lazy(meter, (tuple(listed(meter, row)) for row in rows))


_TYPES = [
    Function("int", _plain(int), (int,)),
    Function("bool", lambda _, value=False, /: bool(value), (bool,)),
    Function("float", _float, (Fraction, float)),
    Function("str", text, (str,)),
    Function("list", lambda meter, values=(), /: listed(meter, values), (list,)),
    Function("tuple", lambda meter, values=(), /: tuple(listed(meter, values)), (tuple,)),
    Function("set", lambda meter, values=(), /: as_set(meter, values), (set,)),
    Function("frozenset", lambda meter, values=(), /: frozenset(as_set(meter, values)), (frozenset,)),
    Function("dict", lambda meter, /, *source, **named: dict(entries(meter, *source, **named)), (dict,)),
    Function("range", _plain(range), (range,)),
    Function(
        "deque", lambda meter, /, iterable=(), maxlen=None: deque(listed(meter, iterable), maxlen), (deque,)
    ),
]
TYPE_OF = {kind: function for function in _TYPES for kind in function.kinds}
TYPE_OF[type(None)] = Function("NoneType", lambda _, /: None, (type(None),))

_FUNCTIONS: dict[str, Builtin] = {
    **{
        one.__name__: _plain(one) for one in (abs, bin, chr, ord, math.ceil, math.floor, math.gcd, math.isqrt)
    },
    "all": lambda meter, values, /: all(stream(meter, values)),
    "any": lambda meter, values, /: any(stream(meter, values)),
    "combinations": _combinations,
    "count": _count,
    "divmod": lambda meter, a, b, /: (
        binary(meter, operator.floordiv, a, b),
        binary(meter, operator.mod, a, b),
    ),
    "enumerate": lambda meter, /, iterable, start=0: Lazy(meter, enumerate(stream(meter, iterable), start)),
    "filter": _filter,
    "format": formatted,
    "isinstance": _is_instance,
    "iter": stream,
    "len": lambda _, value, /: len(value),
    "map": _map,
    "max": _extreme(max),
    "min": _extreme(min),
    "next": lambda _, /, *arguments: next(*arguments),
    "pow": _pow,
    "print": lambda _, /, *values, sep=None, end=None, flush=False: None,
    "prod": _prod,
    "product": _product,
    "reduce": _reduce,
    "repr": represented,
    "reversed": lambda meter, values, /: Lazy(meter, reversed(values)),
    "round": _round,
    "sorted": sorted_list,
    "sum": _sum,
    "type": _type,
    "xor": lambda meter, left, right, /: binary(meter, operator.xor, left, right),
    "zip": _zip,
}

BUILTINS: dict[str, Any] = {
    **{function.name: function for function in _TYPES},
    **{name: Function(name, function) for name, function in _FUNCTIONS.items()},
    "inf": math.inf,
}
MODULES = {
    "collections": ("deque",),
    "functools": ("reduce",),
    "itertools": ("combinations", "count", "product"),
    "math": ("ceil", "floor", "gcd", "inf", "isqrt", "prod"),
    "operator": ("xor",),
}
"""`math.inf` is another spelling of `inf`, and importing one of these does nothing."""
