"""Which rows are the same story, and which id each story gets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import count
from zlib import crc32

from storygraph.model.story import Story
from storygraph.reading.addresses import address_key, spellings, without_tracking
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.versions import dates_agree, merged, oldest_first, related, same_story

_CROWD = 3  # this many unrelated stories at one address show that it is a login or section page


@dataclass(frozen=True)
class Settled:
    added: list[Story]
    revised: list[Story]
    known: int  # rows that were already there, in the store or earlier in the batch
    disputed: int  # rows whose date contradicts the one that their story keeps


def settle(batch: Sequence[Story], snapshot: Snapshot) -> Settled:
    """Match a batch against itself and the store. The caller writes `added` and `revised`."""
    rows = _claims(batch)
    stored = snapshot.stories_by_id([name for row in rows for name in (row.id, row.spare_id)])
    urls = [url for key in {row.key for row in rows if row.key} for url in spellings(key)]
    at_address = snapshot.stories_at(urls)
    stored.update((story.id, story) for story in at_address)
    id_at = {address_key(story.url): story.id for story in at_address}

    held, disputed = dict(stored), 0
    for row in _contested_in_order(rows):
        name = id_at.get(row.key) if row.key else None
        if name is None:
            name = _place(row, held, stored, snapshot) if row.id in held or row.spare_id in held else row.id
        if name in held:
            held[name] = merged(held[name], row.story)
            disputed += name in stored and not dates_agree(held[name], row.story)
        else:
            held[name] = row.story if row.story.id == name else replace(row.story, id=name)
        if row.key and held[name].url:
            id_at[row.key] = name

    added = [story for name, story in held.items() if name not in stored]
    revised = [held[name] for name, story in stored.items() if held[name] != story]
    return Settled(added, revised, len(batch) - len(added) - len(revised), disputed)


def stories_named(names: Sequence[str], snapshot: Snapshot) -> dict[str, Story]:
    """The story that each name stands for, as its id or as any spelling of its URL."""
    keys = {name: key for name in names if (key := address_key(without_tracking(name)))}
    at_address = snapshot.stories_at([url for key in keys.values() for url in spellings(key)])
    by_key = {address_key(story.url): story for story in reversed(at_address)}
    return {name: by_key[key] for name, key in keys.items() if key in by_key} | snapshot.stories_by_id(names)


@dataclass(slots=True)
class _Claim:
    story: Story
    key: str | None  # its address, if that identifies it
    id: str
    spare_id: str  # for when another story holds `id`


def _claims(batch: Sequence[Story]) -> list[_Claim]:
    stories = [_untracked(story) if story.url else story for story in batch]
    keys = [address_key(story.url) if story.url else None for story in stories]
    crowded = _crowded(stories, keys)
    claims = []
    for story, key in zip(stories, keys):
        when = story.published and int(story.published.timestamp())
        content = f"{story.title}\0{story.text}\0{when}\0{story.source}".encode()
        name = story.id or blake2b(key.encode() if key else content, digest_size=6).hexdigest()
        if key in crowded:  # out of `url`, so that no later row at this address is taken for a revision
            story, key = replace(story, url=None, meta={"url": story.url, **story.meta}), None
        claims.append(_Claim(story, key, name, f"{name}~{crc32(content):08x}"))
    return claims


def _untracked(story: Story) -> Story:
    url = without_tracking(story.url or "")
    return story if url == story.url else replace(story, url=url)


def _crowded(stories: list[Story], keys: list[str | None]) -> set[str]:
    shared = {key for key, rows in Counter(keys).items() if key and rows >= _CROWD}
    unrelated: dict[str, list[Story]] = defaultdict(list)
    sharing = [(story, key) for story, key in zip(stories, keys) if key and key in shared and story.title]
    for story, key in sorted(sharing, key=lambda pair: oldest_first(pair[0])):
        if len(unrelated[key]) < _CROWD and not any(related(story, other) for other in unrelated[key]):
            unrelated[key].append(story)
    return {key for key, found in unrelated.items() if len(found) == _CROWD}


def _contested_in_order(rows: list[_Claim]) -> list[_Claim]:
    """Rows that compete for an id or an address are sorted, so that their order in the file decides nothing."""
    ids, keys = Counter([row.id for row in rows]), Counter([row.key for row in rows if row.key])
    if len(ids) == len(rows) and len(keys) == keys.total():
        return rows
    alone: list[_Claim] = []
    contested: list[_Claim] = []
    for row in rows:
        (contested if ids[row.id] > 1 or keys[row.key or ""] > 1 else alone).append(row)
    return alone + sorted(contested, key=lambda row: oldest_first(row.story))


def _place(row: _Claim, held: dict[str, Story], stored: dict[str, Story], snapshot: Snapshot) -> str:
    """The id under which this story is already held, or else the first that is free."""
    if row.spare_id in held and same_story(held[row.spare_id], row.story):
        return row.spare_id
    for name in _names(row):
        if name not in held and name not in (row.id, row.spare_id):
            stored.update(found := snapshot.stories_by_id([name]))
            held.update(found)
        if name not in held or same_story(held[name], row.story):
            return name
    raise AssertionError("the names never run out")


def _names(row: _Claim) -> Iterator[str]:
    yield row.id
    yield row.spare_id
    yield from (f"{row.spare_id}-{number}" for number in count(2))
