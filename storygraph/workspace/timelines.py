"""`timeline`, `before` and `after`. `since` and `until` are days in UTC, both included."""

from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np

from storygraph.errors import NotReady, require
from storygraph.model.kind import Kind
from storygraph.model.timeline import LONGEST_TIMELINE, Entry, Timeline
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import IMPORTANCE, STORIES, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.text.sentences import UNQUOTABLE, best_sentence, flaws, shortened
from storygraph.timelines.days import Calendar, day_it_happened
from storygraph.timelines.drawing import LONGEST, Drawing, Model
from storygraph.workspace import subjects
from storygraph.workspace.gathering import MOST_READ, calendar_of
from storygraph.workspace.naming import locate
from storygraph.workspace.subjects import Subject
from storygraph.workspace.views import views, within

SMALL_ARCHIVE = 1500  # stories, all of which are read
READ_FOR_AN_ENTRY = 60  # of a large one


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
    found, totals = subjects.named(snapshot, subject), snapshot.header.totals
    is_large = found.is_archive and totals.stories - totals.copies > SMALL_ARCHIVE
    if is_large and (shares := _shared_out(snapshot, length or LONGEST, since, until)):
        return _survey(snapshot, found, shares, since, until)
    calendar = calendar_of(snapshot, found, since, until, SMALL_ARCHIVE if found.is_archive else MOST_READ)
    drawing = Drawing(calendar, Model.fitted(found.is_archive), calendar.between(since, until))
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


def _shared_out(snapshot: Snapshot, length: int, since: date | None, until: date | None) -> Counter[int]:
    """Entries for each storyline, by its importance within the days, as D'Hondt's method gives out seats."""
    storyline = snapshot[STORYLINE].all()[snapshot[EVENT].all()[within(snapshot[TIME].all(), since, until)]]
    numbers, stories = np.unique(storyline[storyline > 0], return_counts=True)
    votes = stories * snapshot[IMPORTANCE][numbers] / snapshot[STORIES][numbers]
    quotients = votes[:, None] / np.arange(1, length + 1)
    return Counter(numbers[np.argsort(-quotients, axis=None, kind="stable")[:length] // length].tolist())


def _survey(
    snapshot: Snapshot, archive: Subject, shares: Counter[int], since: date | None, until: date | None
) -> Timeline:
    """A large archive's history is that of its main storylines."""
    entries = []
    for number, length in shares.items():
        calendar = calendar_of(
            snapshot, subjects.of_storyline(snapshot, number), since, until, min(READ_FOR_AN_ENTRY * length, MOST_READ)
        )
        entries += _entries(
            snapshot, Drawing(calendar, Model.fitted(whole_archive=False), calendar.between(since, until)), length
        )
    return Timeline(
        archive.title,
        sorted(entries, key=lambda entry: (entry.date, entry.published, entry.story)),
        len(archive.numbers),
    )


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
        "Nothing later in the archive follows from it." if forward else "Nothing earlier in the archive leads to it."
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
    coverage, entries = drawing.calendar.coverage, _entries(snapshot, drawing, length)
    if not entries:
        note = if_empty
    elif Kind.REPORT not in snapshot[KIND][coverage.numbers[coverage.quotable]]:
        note = "None of these stories is a straight report."
    else:
        note = (
            f"Only {len(entries)} of the {length} entries asked for were found." if len(entries) < (length or 0) else ""
        )
    return Timeline(title, entries, round(coverage.mass.sum()), note=note)


def _entries(snapshot: Snapshot, drawing: Drawing, length: int | None) -> list[Entry]:
    numbers = drawing.calendar.coverage.numbers.tolist()
    return [
        _entry(snapshot, numbers[quoted.story], date.fromordinal(day), shortened(quoted.text), quoted.looks_back)
        for day, quoted in drawing.draw(length)
    ]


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
