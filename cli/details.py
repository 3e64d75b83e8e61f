"""What `show` prints in a terminal."""

from shlex import quote

from storygraph.model.details import EventDetail, Explanation, SubjectDetail
from storygraph.model.printable import printable
from storygraph.model.storyline import Lead, StorylineDetail
from storygraph.model.views import Event, Topic
from storygraph.store.layout.storylines import NAME
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding import looking
from storygraph.workspace.finding.showing import Detail
from storygraph.workspace.telling.storylines import storyline_number

from .common import console, counted, line, say, span, table, when
from .listings import print_events, print_facts
from .storylines import print_outlets, print_storyline

MOST_NAMES, MOST_OUTLETS, MOST_STORIES = 12, 12, 40


def print_detail(snapshot: Snapshot, found: Detail) -> None:
    if isinstance(found, Explanation):
        event = looking.event(snapshot, found.story.event) if found.story.event else None
        _print_story(found, event, _storyline(snapshot, event) if event else None)
    elif isinstance(found, EventDetail):
        _print_event(found, _storyline(snapshot, found.event))
    elif isinstance(found, SubjectDetail):
        _print_subject(found)
    elif isinstance(found, StorylineDetail):
        print_storyline(found)
    else:
        from .chain_output import print_chain

        print_chain(found)


def _storyline(snapshot: Snapshot, event: Event) -> str | None:
    number = storyline_number(event.storyline or "")
    return f"{event.storyline} {snapshot[NAME].get([number])[0]}" if number else None


def _print_story(why: Explanation, event: Event | None, storyline: str | None) -> None:
    story, nearest = why.story, why.nearest
    console().print(line(story.headline), style="bold")
    facts = {
        "Story": story.id,
        "Published": when(story.published, story.day_only),
        "Outlet": story.source,
        "URL": story.url,
        "Copy of": story.copy_of,
        "Copies": ", ".join(why.copies),
    }
    if event:
        earlier = f"{nearest.id} ({when(nearest.published)}, {nearest.event}) {nearest.headline}" if nearest else None
        facts |= {
            "Kind": story.kind,
            "Development": "this report broke it"
            if story.development == story.id
            else story.development and f"broken by {story.development}",
            "Event": f"{event.id}, {counted(event.size, 'story', 'stories')}: {event.headline}",
            "Event broken by": _breaker(event, story.id),
            "First story": ("this one" if story.first else event.first_story) + _tie(event.tied, event),
            "Storyline": storyline,
            "Novelty": f"{story.novelty:.2f}",
            "Nearest earlier": earlier,
            "New words": ", ".join(why.new_words),
            "Old words": ", ".join(why.old_words),
            "About": ", ".join(text for text, about in why.names.items() if about),
            "Mentions": ", ".join([text for text, about in why.names.items() if not about][:MOST_NAMES]),
            "Topics": "; ".join(f"{t.id} {t.amount:.0%} ({', '.join(t.words[:3])})" for t in why.topics[:3]),
            "Concepts": "; ".join(f"{', '.join(c.words)} ({c.amount})" for c in why.concepts[:3]),
        }
    else:
        facts["Event"] = "not analysed yet; run `storygraph detect`"
    for version in why.versions if len(why.versions) > 1 else []:
        size, mark = counted(len(version.text), "character"), "prevails; " * version.prevails
        facts[f"Version {version.version}"] = f"{version.title} ({mark}ingest {version.ingest}, {size})"
    print_facts(facts | {f"[{name}]": str(value)[:300] for name, value in story.meta.items()})
    console().print(printable(story.text))
    if len(why.versions) > 1:
        say("Read its versions with `storygraph versions ID`, and choose one with `storygraph prefer ID N`.")


def _print_event(detail: EventDetail, storyline: str | None) -> None:
    event = detail.event
    console().print(f"{event.id}  {line(event.headline)}", style="bold")
    print_facts(
        {
            "Broken by": _breaker(event),
            "First story": event.first_story + _tie(event.tied, event),
            "Key words": ", ".join(event.words),
            "Size": f"{counted(event.size, 'story', 'stories')} in {counted(event.developments, 'development')}",
            "Span": span(event.start, event.end),
            "Storyline": storyline,
            "Follows": "; ".join(_edge(lead.source, lead) for lead in detail.follows),
            "Leads to": "; ".join(_edge(lead.target, lead) for lead in detail.leads_to),
        }
    )
    _print_developments(detail)
    if len(detail.first_reports) > 1:
        print()
        print_outlets(detail.first_reports, MOST_OUTLETS)


def _print_developments(detail: EventDetail) -> None:
    """Each report with the other stories that tell its development under it. A large event has only the reports."""
    from rich.text import Text

    by_id, is_small = {story.id: story for story in detail.stories}, len(detail.stories) <= MOST_STORIES
    steps = sorted(detail.steps, key=lambda step: -len(step.stories))[:MOST_STORIES]
    listing = table("Story", "Published", "Stories", "Title", wide=["Story", "Title"], right=["Stories"])
    listing.columns[0].max_width = 30

    def add(story_id: str, count: str = "", indent: str = "") -> None:
        story = by_id[story_id]
        note = "broke" if story.broke else "copy" if story.copy_of else "" if story.kind == "report" else story.kind
        title = Text(indent + line(story.headline) + f" [{note}]" * bool(note), style="dim" if indent else "")
        listing.add_row(line(story.id), when(story.published, story.day_only), count, title)

    for step in (step for step in detail.steps if step in steps):
        add(step.report.id, f"{len(step.stories):,}")
        for other in step.stories * is_small:
            if other != step.report.id:
                add(other, indent="  ")
    for story in [story for story in detail.stories if not story.development][: MOST_STORIES * (is_small or not steps)]:
        add(story.id)
    console().print(listing)
    if listing.row_count < len(detail.stories):
        say(f"For all its stories, run `storygraph stories --event {detail.event.id} --limit 0`.")


def _print_subject(detail: SubjectDetail) -> None:
    subject = detail.subject
    if isinstance(subject, Topic):
        console().print(f"{subject.id}  {line(', '.join(subject.words))}", style="bold")
        print_facts({"Share": f"{subject.share:.1%} of all words", "Stories": f"{len(detail.stories):,}"})
        hint = f"search --topic {subject.id}"
    else:
        console().print(line(subject.text), style="bold")
        print_facts(
            {
                "Spellings": ", ".join(subject.spellings),
                "Stories": f"{subject.about:,} about it, of {subject.mentions:,} that mention it",
                "Span": span(subject.start, subject.end),
            }
        )
        hint = f"search --name {quote(line(subject.text))}"
    print_events(detail.events)
    say(f"For its stories, run `storygraph {hint}`.")


def _breaker(event: Event, shown: str | None = None) -> str:
    if not event.broke:
        return "no story: it has no straight report"
    outlet = f", {event.broke_outlet}" if event.broke_outlet else ""
    return ("this report" if event.broke == shown else event.broke + outlet) + _tie(event.broke_tied, event)


def _tie(others: int, event: Event) -> str:
    cause = "the order of that day's stories is unknown" if event.start else "they are undated"
    return f" (tied with {counted(others, 'other')}: {cause})" if others else ""


def _edge(other: str, lead: Lead) -> str:
    return f"{other} ({', '.join(lead.words[:3])})"
