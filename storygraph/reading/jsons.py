"""JSON Lines, and JSON documents with the stories anywhere inside: API replies, JSON Feed, pandas' layouts."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import orjson

from storygraph.errors import InputError
from storygraph.reading import limits
from storygraph.reading.fields import is_own, layout_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows, as_row, flatten, json_value

_LISTS = ("articles", "items", "results", "docs", "stories", "news", "posts", "entries", "hits", "records", "data")
_TOO_DEEP = f"nested more than {limits.NESTING} levels deep"


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    encoding = options.encoding or json.detect_encoding(stream.read(4))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding)
    opening = list(islice((line for line in iter(partial(text.readline, 2**20), "") if line.strip()), 3))
    text.seek(0)
    if options.format == "jsonl" or _one_value_a_line(opening, name):
        yield from _lines(text, name, options)
    else:
        yield from _documents(text.read(), name, options)


def _one_value_a_line(opening: list[str], name: str) -> bool:
    if not opening or opening[0].strip() in ("{", "[") or opening[0].lstrip().startswith("["):
        return False
    whole = [line.startswith("{") and line.rstrip().endswith("}") for line in opening]
    return name.lower().endswith((".jsonl", ".ndjson")) or (len(whole) > 1 and any(whole))


def _lines(text: IO[str], name: str, options: ReadOptions) -> Rows:
    for number, line in enumerate(iter(partial(text.readline, limits.LINE_CHARACTERS), ""), 1):
        if len(line) == limits.LINE_CHARACTERS:
            raise InputError(f"Line {number} of {name} is longer than {limits.LINE_CHARACTERS:,} characters.")
        try:
            value = orjson.loads(line)
        except ValueError:
            if line.isspace():
                continue
            try:  # Python writes NaN and half surrogate pairs, which strict JSON forbids
                value = json_value(json.loads(line.strip("\ufeff\x1e\x1a, \t\n") or "{}", strict=False))
            except (ValueError, RecursionError) as fault:
                yield (
                    number,
                    ValueError(
                        f"not valid JSON: {fault.msg}" if isinstance(fault, json.JSONDecodeError) else _TOO_DEEP
                    ),
                )
                continue
        if type(value) is dict and {dict, list}.isdisjoint(map(type, value.values())):
            yield number, value
        else:
            try:
                yield from ((number, as_row(row)) for row in _stories_in(json_value(value), options))
            except ValueError as fault:
                yield number, fault


def _documents(text: str, name: str, options: ReadOptions) -> Rows:
    found = chain.from_iterable(_stories_in(value, options) for value in _values(text, name))
    for number, row in enumerate(found, 1):
        yield f"record {number}", row if type(row) is dict else as_row(row)


def _values(text: str, name: str) -> Iterator[Any]:
    """Each of the documents that follow one another, as when several replies are saved to one file."""
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s\ufeff\x1a,]*")
    end = 0
    while (space := gap.match(text, end)) and space.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, space.end())
            yield json_value(value)
        except json.JSONDecodeError as fault:
            raise InputError(f"{name} is not valid JSON at line {fault.lineno}: {fault.msg}. Is it complete?") from None
        except (ValueError, RecursionError):
            raise InputError(f"{name} is {_TOO_DEEP}.") from None


def _stories_in(value: Any, options: ReadOptions) -> list[Any]:
    """The records in a value. If none looks like a story, those that come closest, for the message to describe."""
    if isinstance(value, list):
        return [row for item in value for row in _stories_in(item, options)]
    if not isinstance(value, dict) or is_own(value):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas, orient="split"
        return [
            dict(zip(map(str, value["columns"]), cells)) if isinstance(cells, list) else cells
            for cells in value["data"]
        ]
    if _is_by_column(value, options):
        keys = dict.fromkeys(key for cells in value.values() for key in cells)
        return [{column: cells.get(key) for column, cells in value.items()} for key in keys]

    if not _is_story(value, options) or (
        isinstance(value.get("items") or value.get("articles"), list) and not _has_body(value, options)
    ):
        lists = list(_lists_in(value))
        wanted = [found for _, found in lists if any(_is_story(item, options) for item in found[:20])]
        if wanted:
            named = [found for key, found in lists if key in _LISTS and any(found is other for other in wanted)]
            return _from_feed(value, [row for found in named or wanted for row in _stories_in(found, options)])
        if keyed := _keyed_by_id(value, options):
            return keyed
        if not _is_story(value, options):
            if any(key in _LISTS and not found for key, found in lists):
                return []
            return max((found for _, found in lists if found), key=len, default=[value])
    return [] if "jsonfeed.org" in str(value.get("version")) else [value]


def _is_story(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return False
    flat = {key: cell for key, cell in flatten(value).items() if not _holds_objects(cell) or key in ("body", "content")}
    return layout_of(tuple(flat), options).holds_stories


def _has_body(value: Row, options: ReadOptions) -> bool:
    """Whether an object with a title and a list of items is a story, and not a feed with a description."""
    return any(column != "description" for column in layout_of(tuple(value), options).text if column != "articles")


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:20])


def _lists_in(value: Row) -> Iterator[tuple[str, list[Any]]]:
    for key, inner in value.items():
        if isinstance(inner, dict):
            yield from _lists_in(inner)
        elif inner == [] or _holds_objects(inner):
            yield key, inner


def _is_by_column(value: Row, options: ReadOptions) -> bool:
    """pandas' default layout: {"title": {"0": ..., "1": ...}, "text": {"0": ..., "1": ...}}."""
    by_number = all(isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in value.values())
    return by_number and layout_of(tuple(value), options).holds_stories


def _keyed_by_id(value: Row, options: ReadOptions) -> list[Row]:
    if all(_is_story(inner, options) for inner in value.values()):
        return [inner if layout_of(tuple(inner), options).id else {"id": key, **inner} for key, inner in value.items()]
    return next(
        filter(None, (_keyed_by_id(value[key], options) for key in _LISTS if isinstance(value.get(key), dict))), []
    )


def _from_feed(document: Row, items: list[Any]) -> list[Any]:
    if "jsonfeed.org" not in str(document.get("version")):
        return items
    return [
        {"feed_title": document.get("title"), **item, "date": item.get("date_published") or item.get("date_modified")}
        if isinstance(item, dict) and not item.get("date_published")
        else {"feed_title": document.get("title"), **item}
        if isinstance(item, dict)
        else item
        for item in items
    ]
