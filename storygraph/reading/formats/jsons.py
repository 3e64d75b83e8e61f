"""JSON Lines and JSON documents."""

import io
import json
import logging
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import orjson

from storygraph.errors import InputError
from storygraph.reading.formats.replies import records_in, refusal_in
from storygraph.reading.formats.services import Paging
from storygraph.reading.lines import TOO_LONG, bounded_lines
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import TOO_DEEP, Rows, as_row, json_value

# Between values: white space, stray marks and commas, and the comment lines and code fences of hand-kept files.
_FILLING = re.compile(r"(?:[\s\ufeff\x1a\x1e\0,]+|(?:#|//|```).*)*")
_CONTAINERS = frozenset((dict, list))


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    encoding = options.encoding or json.detect_encoding(stream.read(4))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding)
    lines = filter(str.strip, filter(None, bounded_lines(text)))
    one_a_line = options.format == "jsonl" or _has_one_value_a_line(list(islice(lines, 3)), name)
    text.seek(0)
    paging = Paging()
    yield from _lines(text, paging, options) if one_a_line else _documents(text.read(), name, paging, options)
    if notice := paging.notice(name):
        logging.getLogger("storygraph").warning(notice)


def _has_one_value_a_line(opening: list[str], name: str) -> bool:
    if not opening or opening[0].strip() == "{" or opening[0].lstrip().startswith("["):
        return False
    whole = any(line.startswith("{") and line.rstrip().endswith("}") for line in opening)
    return bool(re.search(r"(?i)\.(jsonl|ndjson)(\.\w+)?$", name)) or (whole and len(opening) > 1)


def _lines(text: IO[str], paging: Paging, options: ReadOptions) -> Rows:
    for number, line in enumerate(bounded_lines(text), 1):
        if line is None:
            yield number, ValueError(TOO_LONG)
            continue
        try:
            value = orjson.loads(line)
        except ValueError:  # Python itself writes NaN and half surrogate pairs, which strict JSON forbids
            value = None
        if type(value) is dict and _is_plain(value) and not refusal_in(value, options):
            yield number, value
            continue
        try:
            for found in _values(line):
                yield from ((number, _row(record)) for record in _records(found, paging, options))
        except json.JSONDecodeError as fault:
            yield number, ValueError(f"not valid JSON: {fault.msg} at character {fault.pos + 1}")
        except ValueError as fault:
            yield number, fault


def _is_plain(row: dict[str, Any]) -> bool:
    """Whether a row can be used as the fast parser gave it, which turns integers beyond 64 bits into floats."""
    for value in row.values():
        kind = type(value)
        if "\0" in value if kind is str else kind in _CONTAINERS or (kind is float and abs(value) >= 2**63):
            return False
    return "\0" not in "".join(row)


def _documents(text: str, name: str, paging: Paging, options: ReadOptions) -> Rows:
    try:
        records = [record for value in _values(text) for record in _records(value, paging, options)]
    except json.JSONDecodeError as fault:
        raise InputError(f"{name} is not valid JSON, or is cut short: {fault.msg} in line {fault.lineno}.") from None
    except ValueError as fault:
        raise InputError(f"Cannot read {name}: {fault}.") from None
    if len(records) == 1 and type(records[0]) is ValueError:
        raise InputError(f"{name} is {records[0]}.")
    for number, record in enumerate(records, 1):
        yield f"record {number}", _row(record)


def _records(value: Any, paging: Paging, options: ReadOptions) -> list[Any]:
    records = records_in(value, options)
    paging.note(value, records)
    return records


def _values(text: str) -> Iterator[Any]:
    """Each of the values that follow one another, as when several replies are saved to one file."""
    decoder, end = json.JSONDecoder(strict=False), 0
    while (filling := _FILLING.match(text, end)) and filling.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, filling.end())
        except RecursionError:
            raise ValueError(TOO_DEEP) from None
        yield json_value(value)


def _row(record: Any) -> dict[str, Any] | ValueError:
    return record if isinstance(record, dict | ValueError) else as_row(record)
