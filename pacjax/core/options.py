"""Settings as frozen dataclasses that check themselves, whether they come from code, flags or a file."""

import copy
import dataclasses
import difflib
import functools
import math
import numbers
import os
import types
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin, get_type_hints


@dataclasses.dataclass(frozen=True)
class Range:
    """Inclusive bounds of a number, for use in `Annotated`."""

    low: float
    high: float = math.inf

    def __str__(self) -> str:
        return f"at least {self.low}" if self.high == math.inf else f"from {self.low} to {self.high}"


Count = Annotated[int, Range(1, 2**31 - 1)]
Seed = Annotated[int, Range(0, 2**32 - 1)]
Fraction = Annotated[float, Range(0, 1)]
Size = Annotated[float, Range(0)]
DIAL = "dial"  # in `Annotated`, marks a whole number that shapes no array


@dataclasses.dataclass(frozen=True)
class Options:
    """Base of all settings. Each field is held to its annotation."""

    def __post_init__(self) -> None:
        for name, hint in self.hints().items():
            object.__setattr__(self, name, checked(name, getattr(self, name), hint))

    @classmethod
    @functools.cache
    def hints(cls) -> dict[str, Any]:
        return get_type_hints(cls, include_extras=True)

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in dataclasses.fields(cls)]

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """Built from those of `values` that are its fields."""
        return cls(**{name: values[name] for name in cls.names() if name in values})

    def dials(self) -> dict[str, float]:
        """The numbers that a compiled program can take as arguments: the floats, and those marked DIAL."""
        hints = self.hints()
        return {
            name: value
            for name, value in vars(self).items()
            if type(value) is float or DIAL in get_args(hints[name])
        }

    def with_dials(self, dials: Mapping[str, Any]) -> Self:
        """A copy with these values, which are not checked and so may be traced."""
        changed = copy.copy(self)
        vars(changed).update(dials)
        return changed


def require_known(what: str, name: Any, valid: Collection[str]) -> None:
    if isinstance(name, str) and name in valid:
        return
    near = difflib.get_close_matches(str(name), valid, n=1, cutoff=0.75)
    hint = f" (did you mean {near[0]!r}?)" if near else ""
    raise ValueError(f"unknown {what} {name!r}{hint}; choose from: {', '.join(valid)}")


def refuse_unknown(values: Mapping[str, Any], *groups: type[Options]) -> None:
    for name in values:
        require_known("option", name, [known for group in groups for known in group.names()])


def checked(name: str, value: Any, hint: Any) -> Any:
    """`value` as the plain type that `hint` describes, or a ValueError that says what `name` takes."""
    try:
        return _convert(value, hint)
    except TypeError:
        raise ValueError(f"{name} must be {_describe(hint)}, not {value!r}") from None


def _convert(value: Any, hint: Any) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        number = _convert(value, args[0])
        if args[1].low <= number <= args[1].high:
            return number
    elif origin in (Union, types.UnionType):
        for arg in args:
            try:
                return _convert(value, arg)
            except TypeError:
                continue
    elif origin is Literal:
        if value in args:
            return value
    elif origin is tuple:
        if isinstance(value, list | tuple):
            return tuple(_convert(item, args[0]) for item in value)
    elif hint in (int, float):
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
        if is_number and hint(value) == value:
            return hint(value)
    elif hint is str and isinstance(value, os.PathLike):
        return os.fspath(value)
    elif isinstance(value, hint):
        return value
    raise TypeError


def _describe(hint: Any) -> str:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return f"{_describe(args[0])} {args[1]}"
    if origin in (Union, types.UnionType):
        return " or ".join(_describe(arg) for arg in args if arg is not types.NoneType)
    if origin is Literal:
        return f"one of {', '.join(args)}"
    if origin is tuple:
        return f"a list, each item {_describe(args[0])}"
    plain = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
    return plain.get(hint, f"a {hint.__name__}")
