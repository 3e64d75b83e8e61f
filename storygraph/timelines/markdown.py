"""Timelines and digests as Markdown, with numbered sources."""

from collections.abc import Sequence

from storygraph.model.timeline import Digest, Entry, Timeline
from storygraph.text.markdown import Source, Sources, escaped


def timeline_markdown(timeline: Timeline) -> str:
    sources = _sources(timeline.with_anchor)
    listed = [f"- **{entry.date}**: {_told(entry, sources)}" for entry in timeline.with_anchor]
    return _document(timeline.title, ["\n".join(listed), escaped(timeline.note)], sources)


def digest_markdown(digest: Digest) -> str:
    sources = _sources(digest.entries)
    listed = [f"- {_told(news, sources)} ({escaped(news.standing)})" for news in digest.entries]
    return _document(digest.title, [escaped(digest.overview), "\n".join(listed)], sources)


def _told(entry: Entry, sources: Sources) -> str:
    headline = "" if entry.recalled else f"**{escaped(entry.headline)}**"
    parts = headline, f"“{escaped(entry.sentence)}”" if entry.sentence else "", sources.cite(entry.story)
    return " ".join(filter(None, parts))


def _sources(entries: Sequence[Entry]) -> Sources:
    return Sources(
        Source(entry.story, entry.headline, entry.source, entry.published[:10], entry.url) for entry in entries
    )


def _document(title: str, blocks: list[str], sources: Sources) -> str:
    return "\n\n".join(filter(None, [f"# {escaped(title)}", *blocks, sources.section()])) + "\n"
