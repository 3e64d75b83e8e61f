"""Whether two rows that share a guid, an address or an id are versions of one article. In doubt they are not."""

import re
from collections.abc import Set
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Protocol

from storygraph.model.story import Story
from storygraph.text.notices import is_barrier, is_correction

# Shares of the shorter one's words (for headlines) or pairs of words (for texts) that the other has too.
ALIKE_TITLES, SAME_TITLES = 0.5, 0.75
ALIKE_TEXTS, SAME_TEXTS = 0.3, 0.8
TELLING = 15  # words. Shorter texts agree by chance.
LABEL = 3  # words. So short a headline may be the site's name, or "Retracted".
SAME_DAY = timedelta(hours=20)  # less than the time between two issues of a daily column

_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|\w+")
_ELLIPSES = ("…", "...", "[…]", "[...]")


class Worded(Protocol):
    title: str
    text: str
    published: datetime | None
    day_only: bool


def same_at_one_address(old: Story, new: Story) -> bool:
    """An address may be a front page, a login page or a daily column, so the rows must also resemble each other."""
    titles, texts = _likeness(old, new)
    has_same_title = titles >= SAME_TITLES and _figures(old.title) == _figures(new.title)
    if _stands_in_for(old, new, titles) or _stands_in_for(new, old, titles):
        return True
    if not _on_one_day(old, new):  # a date moves when an article is touched, but then little else does
        return texts >= SAME_TEXTS and (has_same_title or not (old.title and new.title))
    if is_barrier("", old.text) and is_barrier("", new.text):
        return old.title == new.title
    is_same_moment = bool(old.published and not old.day_only and old.published == new.published)
    return texts >= ALIKE_TEXTS or (has_same_title and (is_same_moment or _one_is_brief(old, new)))


def same_under_one_id(old: Story, new: Story) -> bool:
    """An id may be a row number, so more is asked than of an address."""
    if not _on_one_day(old, new) or (old.source and new.source and old.source != new.source):
        return False
    if (old.title, old.text) == (new.title, new.text):
        return True
    titles, texts = _likeness(old, new)
    if old.title and old.title == new.title:
        if texts >= ALIKE_TEXTS or _one_is_brief(old, new) or is_barrier("", old.text) or is_barrier("", new.text):
            return True
    elif is_barrier("", old.text) or is_barrier("", new.text):
        return False
    is_corrected = is_correction(old.title, old.text) != is_correction(new.title, new.text)
    return texts >= SAME_TEXTS or (titles > ALIKE_TITLES and (is_corrected or texts > (ALIKE_TEXTS + SAME_TEXTS) / 2))


def resemblance(old: Story, new: Story) -> float:
    """To choose among several stories that a row could belong to."""
    return sum(_likeness(old, new)) + _on_one_day(old, new)


def dates_agree(old: Worded, new: Worded) -> bool:
    if old.published is None or new.published is None or old.published == new.published:
        return True
    if old.day_only == new.day_only:
        return False
    day, moment = (old.published, new.published) if old.day_only else (new.published, old.published)
    return timedelta(hours=-14) <= moment - day < timedelta(hours=36)  # that day, in some time zone


def is_excerpt(part: Worded, whole: Worded, is_marked_later: bool) -> bool:
    """Whether `part` only clips or sums up `whole`. Otherwise, if it is shorter, it is a shortening correction."""
    short, long = " ".join(part.text.split()), " ".join(whole.text.split())
    if len(short) >= len(long) or (is_correction(part.title, short) and not is_correction(whole.title, long)):
        return False
    if not short or short.endswith(_ELLIPSES):
        return True
    is_brief = 2 * len(short) < len(long)
    if short in long:  # only a later mark shows that the last sentences were taken out on purpose
        return is_brief or not is_marked_later or short[-1].isalnum()
    return is_brief and not is_marked_later and _figures(short) <= _figures(f"{whole.title} {long}")


def _stands_in_for(notice: Story, article: Story, titles: float) -> bool:
    """A paywall or a retraction is served at the article's own address, whenever someone comes to fetch it."""
    if is_barrier(article.title, article.text):
        return False
    is_about_it = titles >= ALIKE_TITLES or len(notice.title.split()) <= LABEL
    if is_barrier(notice.title, notice.text):
        return is_about_it or is_barrier(notice.title, "")
    if is_correction(notice.title, notice.text) and not is_correction(article.title, article.text):
        return is_about_it or (is_correction(notice.title, "") and _on_one_day(notice, article))
    return False


def _likeness(old: Story, new: Story) -> tuple[float, float]:
    """Of the headlines, and of the texts."""
    ours, theirs, one, other = _telling(old.title), _telling(new.title), _words(old.text), _words(new.text)
    titles = 1.0 if old.title and old.title == new.title else _shared(ours, theirs)
    texts = 1.0 if one and one == other else _shared(set(pairwise(one)), set(pairwise(other)))
    if ours and theirs and not titles and (ours | theirs).isdisjoint(set(one) & set(other)):
        return 0, 0  # what the texts share is about neither headline, so it is the site's own
    return titles, texts if min(len(one), len(other)) >= TELLING else ALIKE_TEXTS * (texts > 0.5)


def _telling(title: str) -> set[str]:
    return {word for word in _words(title) if len(word) > 3 or not word.isascii()}


def _one_is_brief(old: Story, new: Story) -> bool:
    """A missing text or a summary says nothing against the headline."""
    return 2 * min(len(old.text), len(new.text)) <= max(len(old.text), len(new.text))


def _on_one_day(old: Story, new: Story) -> bool:
    return dates_agree(old, new) or bool(
        old.published and new.published and abs(old.published - new.published) < SAME_DAY
    )


def _shared(ours: Set[object], theirs: Set[object]) -> float:
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))
