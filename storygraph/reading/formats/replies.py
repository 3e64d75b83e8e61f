"""Finding the stories inside a JSON value: API replies, JSON Feed, and the layouts that pandas writes."""

from collections.abc import Iterator
from typing import Any

from storygraph.reading.fields import is_own, layout_of
from storygraph.reading.formats import services, telegram
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import GUID_SCOPE, Row, flatten

_USUAL = ("articles", "items", "results", "docs", "stories", "news", "posts", "entries", "hits", "records", "data")
_ERROR_KEYS = frozenset(("status", "error", "errors", "fault", "ok", "success", "message", "detail", "response"))
_SAMPLE = 20  # items that decide what a list holds


def records_in(value: Any, options: ReadOptions) -> list[Any]:
    """The records in a value. If none looks like a story, those that come closest, for the refusal to describe."""
    if isinstance(value, list):
        return [record for item in value for record in records_in(item, options)]
    if not isinstance(value, dict) or is_own(value):
        return [value]
    if "jsonfeed.org" in str(value.get("version")) and isinstance(value.get("items"), list):
        return [_feed_item(item, value) if isinstance(item, dict) else item for item in value["items"]]
    if telegram.is_chat(value):
        return telegram.posts_in(value)
    if record := services.translated(value) or refusal_in(value, options):
        return [record]
    if (table := _from_pandas(value, options)) is not None:
        return table
    is_story = _is_story(value, options)
    if is_story and not _only_introduces(value, options):
        return [value]

    if not is_story and (keyed := _keyed_by_id(value, options)):
        return keyed
    lists = list(_lists_in(value, options))
    wanted = [(key, items) for key, items in lists if any(_is_story(item, options) for item in items[:_SAMPLE])]
    usual = [(key, items) for key, items in wanted if key in _USUAL]
    if usual or (wanted and not is_story):
        return records_in([items for _, items in usual or wanted], options)
    if is_story:
        return [value]
    if any(key in _USUAL and not items for key, items in lists):
        return []  # a reply with no results
    return max((items for _, items in lists if items), key=len, default=[value])


def refusal_in(value: Row, options: ReadOptions) -> ValueError | None:
    """A service's error reply. A scraper may note an error beside a story, but then there is more to the story."""
    if _ERROR_KEYS.isdisjoint(value):
        return None
    layout = layout_of(tuple(flatten(value)), options)
    if layout.url or (layout.title and layout.date) or not _only_introduces(value, options):
        return None
    if any(key in _USUAL and items for key, items in _lists_in(value, options)):
        return None
    said = services.error_in(value)
    return ValueError(f"an error reply from the service, which says: {said}") if said else None


def _is_story(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return False
    if telegram.is_chat(value) or services.translated(value):
        return True
    layout = layout_of(tuple(flatten(value)), options)
    if layout.text and layout.date:  # a text in blocks is one story, if the blocks have no dates of their own
        blocks = [block for column in layout.text if _holds_objects(value.get(column)) for block in value[column]]
        if not any(isinstance(block, dict) and layout_of(tuple(block), options).date for block in blocks):
            return True
    columns = tuple(key for key, cell in flatten(value).items() if not _holds_objects(cell))
    return layout_of(columns, options).holds_stories


def _only_introduces(value: Row, options: ReadOptions) -> bool:
    """Whether an object has a title or description, as a feed or a result page has, but no body."""
    return all(column.endswith("description") for column in layout_of(tuple(flatten(value)), options).text)


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:_SAMPLE])


def _lists_in(value: Row, options: ReadOptions) -> Iterator[tuple[str, list[Any]]]:
    """A dated story counts as a list of one, since the lists within it are its tags, pictures or comments."""
    for key, inner in value.items():
        if isinstance(inner, dict):
            if _is_story(inner, options) and layout_of(tuple(inner), options).date:
                yield key, [inner]
            else:
                yield from _lists_in(inner, options)
        elif inner == [] or _holds_objects(inner):
            yield key, inner


def _from_pandas(value: Row, options: ReadOptions) -> list[Any] | None:
    """{"columns": [...], "data": [[...]]}, {"title": {"0": ...}, ...} or {"title": [...], ...}."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, cells)) if isinstance(cells, list) else cells for cells in value["data"]]
    if not all(isinstance(cells, dict | list) for cells in value.values()):
        return None
    columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()}
    labels = {tuple(cells) for cells in columns.values()}
    if len(labels) != 1 or ("rendered",) in labels or not layout_of(tuple(columns), options).holds_stories:
        return None
    if layout_of(tuple(map(str, index := labels.pop())), options).holds_stories:
        return None  # {"article": {"title": ...}} is one story
    return [{name: cells[label] for name, cells in columns.items()} for label in index]


def _keyed_by_id(value: Row, options: ReadOptions) -> list[Row]:
    if all(_is_story(inner, options) for inner in value.values()):
        return [inner if layout_of(tuple(inner), options).id else {"id": key, **inner} for key, inner in value.items()]
    nested = (_keyed_by_id(value[key], options) for key in _USUAL if isinstance(value.get(key), dict))
    return next(filter(None, nested), [])


def _feed_item(item: Row, feed: Row) -> Row:
    scope = feed.get("home_page_url") or feed.get("feed_url") or feed.get("title")
    inherited = {"feed_title": feed.get("title"), "language": feed.get("language"), GUID_SCOPE: scope}
    return {**inherited, **item, "date_published": item.get("date_published") or item.get("date_modified")}
