"""`timeline`, `before` and `after`. `since` and `until` are days in UTC, both included."""

from dataclasses import replace
from datetime import date
from functools import cache
from operator import attrgetter

import numpy as np

from storygraph.errors import NotReady, require
from storygraph.model.kind import Kind
from storygraph.model.timeline import LONGEST_TIMELINE, Entry, Timeline
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.text.sentences import UNQUOTABLE, best_sentence, flaws, shortened
from storygraph.timelines.days import day_it_happened
from storygraph.timelines.drawing import LONGEST, Anchor, Drawing
from storygraph.timelines.leads import language_of
from storygraph.timelines.model import Model
from storygraph.workspace.finding.naming import locate
from storygraph.workspace.finding.views import views
from storygraph.workspace.session import log
from storygraph.workspace.telling import subjects
from storygraph.workspace.telling.gathering import MOST_READ, calendar_of
from storygraph.workspace.telling.matters import main_matters
from storygraph.workspace.telling.subjects import Subject

SMALL_ARCHIVE = 1500  # stories, all of which are read
READ_FOR_AN_ENTRY = 36
NONE_THEN = "No report of it falls within those days."


def timeline(
    snapshot: Snapshot,
    subject: str = "",
    *,
    length: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Timeline:
    """The turning points of a storyline ("S12"), a name, any words or, by default, the whole store.

    Words may end in a year, a month with its year or a whole date, which `since` and `until` default to.
    """
    _require_sense(snapshot, length, since, until)
    subject, first, last = subjects.dated(snapshot, subject)
    since, until = since or first, until or last
    found = subjects.named(snapshot, subject)
    if found.is_archive:
        return _of_archive(snapshot, found, length, since, until)
    calendar = calendar_of(snapshot, found, since, until)
    drawing = Drawing(calendar, Model.fitted(), calendar.between(since, until))
    return _timeline(snapshot, found.title, drawing, length, NONE_THEN)


def before(
    snapshot: Snapshot,
    happening: str,
    *,
    length: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Timeline:
    """What led to a happening, which is named like an end of `connect`."""
    return _one_side(snapshot, happening, False, length, since, until)


def after(
    snapshot: Snapshot,
    happening: str,
    *,
    length: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Timeline:
    """What came of a happening, which is named like an end of `connect`."""
    return _one_side(snapshot, happening, True, length, since, until)


def main_entries(
    snapshot: Snapshot, subject: Subject, length: int, since: date | None = None, until: date | None = None
) -> list[Entry]:
    """A subject's few main turning points, from only its biggest bursts."""
    calendar = calendar_of(snapshot, subject, since, until, min(READ_FOR_AN_ENTRY * length, MOST_READ))
    drawing = Drawing(calendar, Model.fitted(), calendar.between(since, until))
    return _entries(snapshot, drawing, length)


def own_entry(snapshot: Snapshot, number: int) -> Entry:
    """A dated, analysed story as it tells its own news."""
    (story,) = snapshot.stories([number])
    sentence = best_sentence(story.text, language_of(story))
    is_clean = sentence and flaws(sentence, language_of(story)) < UNQUOTABLE
    return _entry(snapshot, number, day_it_happened(story), sentence if is_clean else "", recalled=False)


def _of_archive(
    snapshot: Snapshot, archive: Subject, length: int | None, since: date | None, until: date | None
) -> Timeline:
    """A small archive on one subject is read whole. Any other is told through its main matters, if it has any."""
    totals, read = snapshot.header.totals, cache(lambda: calendar_of(snapshot, archive, since, until, SMALL_ARCHIVE))
    is_history = totals.stories - totals.copies <= SMALL_ARCHIVE and read().coverage.is_one_history
    if not is_history and (matters := main_matters(snapshot, length or LONGEST, since, until)):
        entries = [entry for matter in matters for entry in main_entries(snapshot, *matter, since, until)]
        entries.sort(key=attrgetter("date", "published", "story"))
        return Timeline(archive.title, entries, totals.stories, note=_shortfall(entries, length))
    calendar = read()
    drawing = Drawing(calendar, Model.fitted(calendar), calendar.between(since, until))
    return _timeline(snapshot, archive.title, drawing, length, NONE_THEN)


def _one_side(
    snapshot: Snapshot, happening: str, forward: bool, length: int | None, since: date | None, until: date | None
) -> Timeline:
    _require_sense(snapshot, length, since, until)
    number = locate(snapshot, happening)
    if not snapshot[EVENT][number]:
        raise NotReady(f"The story {snapshot.ids([number])[0]} is not analysed yet. Run `storygraph detect`.")
    if np.isnan(snapshot[TIME][number]):
        raise NotReady(f"The story {snapshot.ids([number])[0]} has no date, so nothing comes before or after it.")
    anchor = own_entry(snapshot, number)
    title = f"What {'came of' if forward else 'led to'} “{anchor.headline}”"
    nothing = f"Nothing {'later in the archive follows from' if forward else 'earlier in the archive leads to'} it."
    found = _timeline(snapshot, title, side_drawing(snapshot, number, forward, since, until), length, nothing)
    return replace(found, anchor=anchor, anchor_first=forward)


def side_drawing(
    snapshot: Snapshot, number: int, forward: bool, since: date | None = None, until: date | None = None
) -> Drawing:
    """For what came after a dated story, or before it."""
    day = day_it_happened(snapshot.stories([number])[0])
    if forward:
        since = since if since and since.toordinal() > day.toordinal() else day
    else:
        until = until if until and until.toordinal() < day.toordinal() else day
    calendar = calendar_of(snapshot, subjects.around(snapshot, number, forward), since, until)
    numbers, development = calendar.coverage.numbers, snapshot[DEVELOPMENT][number]
    is_same_news = (numbers == number) | ((snapshot[DEVELOPMENT][numbers] == development) & (development >= 0))
    # On its own day, only the clock can put a story on the right side of it.
    is_on_side = np.sign(snapshot[TIME][numbers] - snapshot[TIME][number]) == (1 if forward else -1)
    anchor = Anchor(day.toordinal(), is_same_news, (calendar.happened == day.toordinal()) & ~is_on_side)
    return Drawing(calendar, Model.fitted(), calendar.between(since, until), anchor)


def require_analysis(snapshot: Snapshot) -> None:
    """An answer must not pass for the whole news when some of it has not been read."""
    snapshot.require_analysis()
    if pending := snapshot.header.totals.pending:
        log.warning(f"Stories that are not analysed yet are left out: {pending:,}. Run `storygraph detect`.")


def _require_sense(snapshot: Snapshot, length: int | None, since: date | None, until: date | None) -> None:
    require(
        {
            f"--length must be from 1 to {LONGEST_TIMELINE}": length is None or 1 <= length <= LONGEST_TIMELINE,
            "--since must not be after --until": not (since and until and since.toordinal() > until.toordinal()),
        }
    )
    require_analysis(snapshot)


def _timeline(snapshot: Snapshot, title: str, drawing: Drawing, length: int | None, if_empty: str) -> Timeline:
    coverage, entries = drawing.calendar.coverage, _entries(snapshot, drawing, length)
    note = _shortfall(entries, length)
    if not entries:
        note = if_empty
    elif Kind.REPORT not in snapshot[KIND][coverage.numbers[coverage.quotable]]:
        note = "None of these stories is a straight report."
    return Timeline(title, entries, round(coverage.mass.sum()), note=note)


def _shortfall(entries: list[Entry], length: int | None) -> str:
    return f"Only {len(entries)} of the {length} entries asked for were found." if len(entries) < (length or 0) else ""


def _entries(snapshot: Snapshot, drawing: Drawing, length: int | None) -> list[Entry]:
    numbers = drawing.calendar.coverage.numbers.tolist()
    return [
        _entry(snapshot, numbers[quoted.story], date.fromordinal(day), shortened(quoted.text), quoted.looks_back)
        for day, quoted in drawing.draw(length)
    ]


def _entry(snapshot: Snapshot, number: int, day: date, sentence: str, recalled: bool) -> Entry:
    (story,) = views(snapshot, [number])
    assert story.published and story.event
    return Entry(
        date=day.isoformat(),
        headline=story.headline,
        sentence=sentence,
        story=story.id,
        published=story.published.isoformat(),
        source=story.source,
        url=story.url,
        event=story.event,
        storyline=story.storyline,
        storyline_name=subjects.storyline_name(snapshot, number),
        recalled=recalled,
    )
