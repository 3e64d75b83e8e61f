"""Rows as the rest of this package expects them: flat, and made of JSON values."""

import math
from collections.abc import Iterator, Mapping
from datetime import date, time
from typing import Any

from storygraph.reading import limits

Row = dict[str, Any]
# What every format's reader yields: a line number or other place, and the row there or why it cannot be read.
Rows = Iterator[tuple[int | str, Row | ValueError]]

# In a row's metadata: the feed or channel within which its id stands for one story, however much that changes.
GUID_SCOPE = "guid_scope"
TOO_DEEP = f"nested more than {limits.NESTING} levels deep"
_MISSING = {"N/A", "n/a", "#N/A", "NA", "NaN", "nan", "NULL", "null", "None", "\\N", "-"}


class Nothing(ValueError):
    """The row holds no story, and nothing is lost by leaving it out."""


def json_value(value: Any, depth: int = 0) -> Any:
    """A value from pandas, NumPy, Arrow or a workbook as plain JSON. Dates become ISO 8601 and NaN becomes None."""
    if isinstance(value, str):
        # A store can hold neither NUL nor half a surrogate pair, which is left where a text was cut inside an emoji.
        text = str(value).replace("\0", "")
        return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or type(value) in (bool, int):
        return value if value is None or abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)  # workbooks have only floats
    if depth > limits.NESTING:
        raise ValueError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {json_value(str(key)): json_value(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple | set):
        return [json_value(inner, depth + 1) for inner in value]
    if isinstance(value, bytes):
        return json_value(value.decode(errors="replace"))
    if str(value) in ("NaT", "<NA>"):
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if hasattr(value, "tolist") and value.dtype.kind != "M":  # NumPy's dates would turn into bare numbers
        return json_value(value.tolist(), depth + 1)
    return str(value)


def flatten(row: Row, prefix: str = "") -> Row:
    """{"source": {"name": x}} becomes {"source.name": x}."""
    flat = {}
    for key, value in row.items():
        if type(value) is dict:
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def as_row(value: Any) -> Row | ValueError:
    if not isinstance(value, Mapping):
        return {} if value is None else ValueError(f"{str(value)[:40]!r} is not an object with named fields")
    try:
        return json_value(value)
    except ValueError as fault:
        return fault


def take(row: Row, columns: tuple[str, ...]) -> str:
    """Remove the first of these columns that holds something, and return it as text."""
    for column in columns:
        value = row.get(column)
        if value is None:
            continue
        text = value if type(value) is str else _as_text(value)
        if len(text) < 30 and (not (text := text.strip()) or text in _MISSING):
            continue
        del row[column]
        return text
    return ""


def _as_text(value: Any) -> str:
    if isinstance(value, list):  # paragraphs
        return "\n\n".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):
        return _as_text(next(filter(None, map(value.get, ("text", "value", "content", "href"))), None))
    return "" if value is None or isinstance(value, bool) else str(json_value(value))
