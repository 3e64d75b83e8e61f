"""The Python API takes what it returns and what people type. Here that becomes what the plain functions expect."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import UTC, date, datetime
from functools import cache, wraps
from inspect import Parameter, signature
from numbers import Integral
from os import PathLike
from types import NoneType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from storygraph.errors import UsageError
from storygraph.model.chain import Chain
from storygraph.model.views import StoryView

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NAMING_FIELDS = ("id", "story", "report", "subject", "event", "storyline", "text")  # the first that a result has
# By parameter: the field that it takes from any result that has it, so that `event=story` means the story's event.
ASKED_FIELDS = {"event": "event", "storyline": "storyline", "version": "version", "ingest": "number"}
NEVER_NEGATIVE = ("limit", "offset")


def adapted(function: Callable[..., Any], values: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, Any]:
    """The same arguments, each as the annotation of its parameter asks."""
    bound = _signature(function).bind(*values, **options)
    for name, value in bound.arguments.items():
        parameter: Parameter = bound.signature.parameters[name]
        if parameter.kind is Parameter.VAR_POSITIONAL and parameter.annotation is str:  # a list will do for several
            bound.arguments[name] = [text for given in value for text in _texts(name, given)]
        elif (
            value is None and parameter.default is not Parameter.empty and NoneType not in _types(parameter.annotation)
        ):
            bound.arguments[name] = parameter.default
        else:
            bound.arguments[name] = _adapted(name, value, _types(parameter.annotation))
    return bound.args, bound.kwargs


def adapting(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a public function that is not a method of `Workspace`."""

    @wraps(function)
    def public(*values: Arguments.args, **options: Arguments.kwargs) -> Result:
        plain_values, plain_options = adapted(function, values, options)
        return function(*plain_values, **plain_options)

    return public


_signature = cache(signature)


def _adapted(name: str, value: Any, types: set[Any]) -> Any:
    if Mapping in types:
        return _as_rows(value)
    if Sequence in types or Iterable in types:
        return value if value is None or (Chain in types and isinstance(value, Chain)) else _texts(name, value)
    if PathLike in types or (type(value) in types and not isinstance(value, int)):
        return value
    if is_dataclass(value) and hasattr(value, field := ASKED_FIELDS.get(name, "")):
        if getattr(value, field) is None:
            raise UsageError(f"That {type(value).__name__} has no {name}.")
        value = getattr(value, field)
    if date in types:
        return _day(name, value)
    if str in types:
        return " ".join(_texts(name, value, are_words=True))
    if int in types or float in types:
        return _number(name, value, types)
    if Chain in types:
        raise _refusal(name, "a Chain", value)
    return value


def _as_rows(value: Any) -> Any:
    """Stories from a store, as rows to ingest."""
    if isinstance(value, list | tuple):
        return list(map(_as_rows, value))
    return value.as_json() if isinstance(value, StoryView) else value


def _texts(name: str, value: Any, are_words: bool = False) -> list[str]:
    """From one thing or several. Several words may make one text, but several results do not."""
    several = value if are_words else getattr(value, "entries", value)  # a timeline or a digest stands for its stories
    if isinstance(several, str) or not isinstance(several, Iterable):
        return [_text(name, value)]
    items = list(several)
    if are_words and len(items) > 1 and any(map(is_dataclass, items)):
        raise UsageError(f"`{name}` takes one result, not {len(items)}.")
    return [_text(name, item) for item in items]


def _text(name: str, value: Any) -> str:
    if isinstance(value, str | Integral):  # pandas reads ids such as 42 as numbers
        return str(value)
    for field in NAMING_FIELDS if is_dataclass(value) else ():
        if hasattr(value, field):
            return _text(name, getattr(value, field))
    raise _refusal(name, "an id or words", value)


def _day(name: str, value: Any) -> date:
    """From a date, a datetime, a pandas or NumPy time, or text such as "2024-03-01". Days are in UTC."""
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        raise UsageError(f"`{name}` must be a day, such as '2024-03-01', not {value!r}.") from None
    return (moment.astimezone(UTC) if moment.tzinfo else moment).date()


def _number(name: str, value: Any, types: set[Any]) -> float:
    with suppress(TypeError, ValueError):
        number = float(value)
        if float in types:
            return number
        if number.is_integer() and (number >= 0 or name not in NEVER_NEGATIVE):
            return int(number)
    raise UsageError(f"`{name}` must be a {'number' if float in types else 'whole number from 0 up'}, not {value!r}.")


def _refusal(name: str, wanted: str, value: object) -> UsageError:
    return UsageError(f"`{name}` takes {wanted}, and was given the type {type(value).__name__}.")


@cache
def _types(annotation: Any) -> set[Any]:
    """Every type that an annotation mentions, apart from those of a callback."""
    origin = get_origin(annotation) or annotation
    return {origin}.union(*map(_types, () if origin is Callable else get_args(annotation)))
