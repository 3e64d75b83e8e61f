"""`timeline`, `before` and `after`. `since` and `until` are days in UTC, both included."""

from dataclasses import replace
from datetime import date

import numpy as np

from storygraph.errors import NotReady, require
from storygraph.model.kind import Kind
from storygraph.model.timeline import LONGEST_TIMELINE, Entry, Timeline
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.text.sentences import UNQUOTABLE, best_sentence, flaws, shortened
from storygraph.timelines.days import Calendar, day_it_happened
from storygraph.timelines.drawing import Drawing, Model
from storygraph.workspace import subjects
from storygraph.workspace.gathering import calendar_of
from storygraph.workspace.naming import locate
from storygraph.workspace.views import views


def timeline(
    snapshot: Snapshot,
    subject: str = "",
    *,
    length: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Timeline:
    """The turning points of a storyline ("S12"), a name, any words or, by default, the whole store."""
    _require_sense(snapshot, length, since, until)
    found = subjects.named(snapshot, subject)
    calendar = calendar_of(snapshot, found, since, until)
    drawing = Drawing(calendar, Model.fitted(found.match is None), calendar.between(since, until))
    return _timeline(snapshot, found.title, drawing, length, "No report of it falls within those days.")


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


def own_entry(snapshot: Snapshot, number: int) -> Entry:
    """A dated, analysed story as it tells its own news."""
    (story,) = snapshot.stories([number])
    sentence = best_sentence(story.text, story.language)
    is_clean = (
        sentence and flaws(sentence.removesuffix("…") + "." * sentence.endswith("…"), story.language) < UNQUOTABLE
    )
    return _entry(snapshot, number, day_it_happened(story), sentence if is_clean else "", recalled=False)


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
    day, title = date.fromisoformat(anchor.date), f"What {'came of' if forward else 'led to'} “{anchor.headline}”"
    if forward:
        since = since if since and since.toordinal() > day.toordinal() else day
    else:
        until = until if until and until.toordinal() < day.toordinal() else day
    calendar = calendar_of(snapshot, subjects.around(snapshot, number, title, forward), since, until)
    drawing = Drawing(calendar, Model.fitted(whole_archive=False), calendar.between(since, until))
    drawing.start_from(
        day.toordinal(), _same_news(snapshot, calendar, number), _wrong_side(snapshot, calendar, number, day, forward)
    )
    nothing = (
        f"The event graph leads {'nowhere from' if forward else 'to'} it{'' if forward else ' from nothing earlier'}."
    )
    return replace(_timeline(snapshot, title, drawing, length, nothing), anchor=anchor, anchor_first=forward)


def _same_news(snapshot: Snapshot, calendar: Calendar, number: int) -> np.ndarray:
    numbers, development = calendar.coverage.numbers, snapshot[DEVELOPMENT][number]
    return (numbers == number) | ((snapshot[DEVELOPMENT][numbers] == development) & (development >= 0))


def _wrong_side(snapshot: Snapshot, calendar: Calendar, number: int, day: date, forward: bool) -> np.ndarray:
    """The stories of its day that cannot be shown to come on the right side of it."""
    later = snapshot[TIME][calendar.coverage.numbers] - snapshot[TIME][number]
    return (calendar.happened == day.toordinal()) & (later <= 0 if forward else later >= 0)


def _require_sense(snapshot: Snapshot, length: int | None, since: date | None, until: date | None) -> None:
    require(
        {
            f"--length must be from 1 to {LONGEST_TIMELINE}": length is None or 1 <= length <= LONGEST_TIMELINE,
            "--since must not be after --until": not (since and until and since.toordinal() > until.toordinal()),
        }
    )
    snapshot.require_analysis()


def _timeline(snapshot: Snapshot, title: str, drawing: Drawing, length: int | None, if_empty: str) -> Timeline:
    coverage, lines = drawing.calendar.coverage, drawing.draw(length)
    numbers = coverage.numbers[[quoted.story for _, quoted in lines]]
    entries = [
        _entry(snapshot, number, date.fromordinal(day), shortened(quoted.text), quoted.looks_back)
        for number, (day, quoted) in zip(numbers.tolist(), lines)
    ]
    notes = {
        if_empty: not entries,
        f"Only {len(entries)} of the {length} entries asked for were found.": length and 0 < len(entries) < length,
        "None of these stories is a straight report.": entries and Kind.REPORT not in snapshot[KIND][numbers],
    }
    return Timeline(title, entries, round(coverage.mass.sum()), note=" ".join(note for note in notes if notes[note]))


def _entry(snapshot: Snapshot, number: int, day: date, sentence: str, recalled: bool) -> Entry:
    (story,) = views(snapshot, [number])
    assert story.published and story.event
    ((storyline, storyline_name),) = subjects.storylines_of(snapshot, snapshot[EVENT][[number]])
    return Entry(
        date=day.isoformat(),
        headline=story.headline,
        sentence=sentence,
        story=story.id,
        published=story.published.isoformat(),
        source=story.source,
        url=story.url,
        event=story.event,
        storyline=storyline,
        storyline_name=storyline_name,
        recalled=recalled,
    )
