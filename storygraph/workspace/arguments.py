"""The Python API takes what it returns and what people type. Here that becomes what the plain functions expect."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from datetime import date, datetime
from functools import cache
from inspect import Parameter, signature
from typing import Any, NoReturn, get_args, get_origin

from storygraph.errors import UsageError
from storygraph.model.views import StoryView

NAMING_FIELDS = ("id", "story", "text")  # of a result; of a timeline's entry or an explanation; of a name


def adapted(function: Callable[..., Any], values: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, Any]:
    """The same arguments, each as the annotation of its parameter asks."""
    bound = _signature(function).bind(*values, **options)
    for name, value in bound.arguments.items():
        parameter: Parameter = bound.signature.parameters[name]
        if parameter.kind is Parameter.VAR_POSITIONAL and parameter.annotation is str:  # a list will do for several
            value = tuple(item for given in value for item in (given if isinstance(given, list) else [given]))
        bound.arguments[name] = _adapted(name, value, _types(parameter.annotation))
    return bound.args, bound.kwargs


_signature = cache(signature)


def _adapted(name: str, value: Any, types: set[Any]) -> Any:
    if date in types and value is not None:
        return _day(name, value)
    if isinstance(value, list | tuple) and str in types:
        items = [_adapted(name, item, types) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if isinstance(value, StoryView) and Mapping in types:
        return value.as_json()
    if is_dataclass(value) and str in types and type(value) not in types:
        named = (getattr(value, field) for field in NAMING_FIELDS if hasattr(value, field))
        return _adapted(name, next(named, None) or _refuse(name, value), types)
    return value


def _day(name: str, value: Any) -> date:
    """From a date, a datetime, a pandas or NumPy time, or text such as "2024-03-01"."""
    try:
        return datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise UsageError(f"`{name}` must be a day, such as '2024-03-01', not {value!r}.") from None


def _refuse(name: str, value: object) -> NoReturn:
    raise UsageError(f"`{name}` takes an id or words, not a {type(value).__name__}.")


def _types(annotation: Any) -> set[Any]:
    """Every type that an annotation mentions."""
    return {get_origin(annotation) or annotation}.union(
        *(_types(a) for a in get_args(annotation) if type(a) is not list)
    )
