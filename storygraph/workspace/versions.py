"""Two rows about one story: whether they are, and what to keep of each."""

import re
from dataclasses import replace
from datetime import time, timedelta
from typing import Any
from zlib import crc32

from storygraph.model.story import Story
from storygraph.reading.addresses import address_key

# In `meta`: checksums of the wordings that were replaced, so that an old export cannot undo a correction.
SUPERSEDED = "_superseded"
_ELLIPSES = ("…", "...", "[…]", "[...]")


def same_story(old: Story, new: Story) -> bool:
    """Whether two rows with one id are one story. The id alone proves nothing: it may be a row number."""
    old_key, new_key = address_key(old.url), address_key(new.url)
    if old_key and new_key:
        return old_key == new_key
    if not dates_agree(old, new) or (old.source and new.source and old.source != new.source):
        return False
    if (old.title, old.text) == (new.title, new.text) or _checksum(new) in old.meta.get(SUPERSEDED, ()):
        return True
    if old.title != new.title:
        return False
    if not old.title:
        return min(len(old.text), len(new.text)) > 50 and (
            new.text.startswith(old.text) or old.text.startswith(new.text)
        )
    return not old.text or not new.text or _shared_words(old.text, new.text) >= 0.8


def related(one: Story, other: Story) -> bool:
    """Whether one could be a rewrite of the other."""
    return _shared_words(one.title, other.title) >= 0.3 or (
        one.text != other.text and _shared_words(one.text, other.text) >= 0.5  # equal texts may be a paywall notice
    )


def oldest_first(story: Story) -> tuple[Any, ...]:
    """A total order on versions, which puts the one that should prevail last."""
    updated = [str(value) for key, value in sorted(story.meta.items()) if re.search("updated|modified", key.lower())]
    when = story.published.timestamp() if story.published else float("-inf")
    return when, updated, len(story.text), story.text, story.title, story.id, repr(story)


def merged(old: Story, new: Story) -> Story:
    """The fullest or revised text, the most precise date, and whatever only one of them knows."""
    if (new.url or new.meta.get("url", "")) == (old.url or old.meta.get("url")) and bool(new.url) != bool(old.url):
        # One of them was found in a crowd at its address, and keeps that in `meta`. Nothing is learnt from it.
        new = replace(new, url=old.url, meta={key: value for key, value in new.meta.items() if key != "url"})
    title, text = old.title or new.title, old.text
    superseded = list(old.meta.get(SUPERSEDED, ()))
    if (old.title, old.text) == (new.title, new.text):
        meta = {**old.meta, **new.meta} if new.id == old.id else {**new.meta, **old.meta}
    elif _is_excerpt(new.text, old.text) or _checksum(new) in superseded or _same_words(old, new):
        meta = {**new.meta, **old.meta}
    else:
        title, text, meta = new.title or old.title, new.text, {**old.meta, **new.meta}
        if not _is_excerpt(old.text, new.text):
            meta[SUPERSEDED] = [*superseded, _checksum(old)]
    dated = min(old, new, key=_date_rank)
    return replace(
        old,
        title=title,
        text=text,
        published=dated.published,
        day_only=dated.day_only,
        source=old.source or new.source,
        url=old.url if address_key(old.url) else new.url if address_key(new.url) else old.url or new.url,
        meta=meta,
    )


def _is_excerpt(part: str, whole: str) -> bool:
    """Whether `part` is a summary or a clipping of `whole`, and so no revision of it."""
    if len(part) >= len(whole):
        return False
    if len(part) < len(whole) / 2 or part.endswith(_ELLIPSES):
        return True
    clipped, full = " ".join(part.split()), " ".join(whole.split())
    return clipped != full and clipped in full


def _same_words(old: Story, new: Story) -> bool:
    return old.text.split() == new.text.split() and new.title in ("", old.title)


def _date_rank(story: Story) -> tuple[int, float]:
    """The more precise date wins, then the earlier: feeds move a story's date when they touch it."""
    if story.published is None:
        return 3, 0
    return 2 if story.day_only else int(story.published.time() == time()), story.published.timestamp()


def dates_agree(old: Story, new: Story) -> bool:
    if old.published is None or new.published is None or old.published == new.published:
        return True
    if old.day_only == new.day_only:
        return False
    day, moment = (old.published, new.published) if old.day_only else (new.published, old.published)
    return timedelta(hours=-14) <= moment - day < timedelta(hours=36)  # that day, in some time zone


def _shared_words(one: str, other: str) -> float:
    ours, theirs = set(re.findall(r"\w+", one.lower())), set(re.findall(r"\w+", other.lower()))
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _checksum(story: Story) -> str:
    return f"{crc32((story.text or story.title).encode(), crc32(story.title.encode())):08x}"
