"""Finding the stored stories that a row may be a version of, by the id and the address that it claims.

Thousands of stories may share one, as row numbers and login pages are shared. So each claim is a ladder of keys:
itself, then itself on one day, then this very row. A story is filed under the first key that is not crowded, and a
look-up climbs for as long as it meets crowds. Entries are never taken out, so what was once crowded stays so.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np

from storygraph.model.story import Story
from storygraph.reading.addresses import address_key, without_tracking
from storygraph.reading.values import GUID_SCOPE
from storygraph.store.layout.stories import BY_ID, INGEST, id_keys
from storygraph.store.layout.versions import CLAIMS
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.loading.history import digest, plain_id

CROWD = 8  # stories under one key
WAS_CROWD = CROWD - 1  # the index of ids, which has one of them, does forget a removed story


def identify(row: Story) -> None:
    """Take the tracking out of a row's address, and give it an id from that or from its content if it has none."""
    row.url = row.url and without_tracking(row.url)
    if not row.id:
        row.id = blake2b((address_key(row.url) or content_of(row)).encode(), digest_size=6).hexdigest()


def content_of(row: Story) -> str:
    return f"{row.title}\0{row.text}\0{row.published and int(row.published.timestamp())}\0{row.source}"


def address_of(row: Story) -> str | None:
    """Format 1 moved an address that many stories shared into their metadata."""
    url = row.url or row.meta.get("url")
    return address_key(url) if isinstance(url, str) else None


def address_claim(address: str) -> str:
    """No id has a NUL, so ids are claims as they stand."""
    return f"\0{address}"


def ladders(row: Story) -> list[Iterator[str]]:
    address, feed = address_of(row), row.meta.get(GUID_SCOPE)
    own_id = plain_id(row.id)
    found = [_ladder(own_id, feed, row)]
    return [*found, _ladder(address_claim(address), None, row)] if address else found


def _ladder(claim: str, feed: object, row: Story) -> Iterator[str]:
    yield claim
    yield f"{claim}\0{feed or (row.published and row.published.date())}"  # in a feed, the date may move
    yield f"{claim}\0{digest(row)}"


def first_keys(rows: Sequence[Story]) -> tuple[np.ndarray, np.ndarray]:
    """The key of each row's id and then of each address, with the position of the row that makes each claim."""
    addresses = {at: address for at, row in enumerate(rows) if (row.url or row.meta) and (address := address_of(row))}
    keys = id_keys([*(plain_id(row.id) for row in rows), *map(address_claim, addresses.values())])
    return keys, np.append(np.arange(len(rows)), np.fromiter(addresses, np.int64))


def are_claimed(snapshot: Snapshot, keys: np.ndarray) -> np.ndarray:
    distinct, inverse = np.unique(keys, return_inverse=True)
    claimed = np.zeros(len(distinct), bool)
    for index in (BY_ID, CLAIMS):
        claimed[snapshot[index].find(distinct)[0]] = True
    return claimed[inverse]


def holders(snapshot: Snapshot, claims: Iterable[str]) -> dict[str, list[int]]:
    """The numbers of the stories under each key, with -1 for each that has been removed."""
    found: dict[str, list[int]] = {claim: [] for claim in claims}
    names, keys = list(found), id_keys(found)
    which, numbers = map(np.concatenate, zip(snapshot[BY_ID].find(keys), snapshot[CLAIMS].find(keys)))
    for at, number in zip(which.tolist(), np.where(snapshot[INGEST][numbers] > 0, numbers, -1).tolist()):
        found[names[at]].append(number)
    return found


def file_unshared(snapshot: Snapshot, numbers: np.ndarray, stories: Sequence[Story]) -> None:
    """File new stories that make no claim that another makes. The index of ids already has their ids."""
    filed = [
        (address_claim(address), at) for at, story in enumerate(stories) if story.url and (address := address_of(story))
    ]
    filed += [(plain_id(story.id), at) for at, story in enumerate(stories) if plain_id(story.id) != story.id]
    snapshot[CLAIMS].add(id_keys(claim for claim, _ in filed), numbers[[at for _, at in filed]])


class Register:
    """The stories under the keys of some rows, by id, with what is filed while those rows are settled."""

    def __init__(self, snapshot: Snapshot, rows: Sequence[Story]) -> None:
        self._snapshot = snapshot
        self._filed: list[tuple[str, str]] = []
        self._holders: dict[str, list[str]] = {}  # "" stands for a removed story
        climbing = [ladder for row in rows for ladder in ladders(row)]
        while keys := [(key, ladder) for ladder in climbing if (key := next(ladder, None))]:
            found = holders(snapshot, (key for key, _ in keys))
            ids = iter(snapshot.ids([number for numbers in found.values() for number in numbers]))
            self._holders |= {key: [next(ids) for _ in numbers] for key, numbers in found.items()}
            climbing = [ladder for key, ladder in keys if len(found[key]) >= WAS_CROWD]

    @property
    def ids(self) -> set[str]:
        return {story_id for ids in self._holders.values() for story_id in ids if story_id}

    def under(self, ladder: Iterator[str]) -> set[str]:
        found: set[str] = set()
        for key in ladder:
            found.update(ids := self._holders.get(key, ()))
            if len(ids) < WAS_CROWD:
                break
        return found - {""}

    def file(self, row: Story, story_id: str) -> None:
        for ladder in ladders(row):
            for key in ladder:
                ids = self._holders.setdefault(key, [])
                if story_id in ids:
                    break
                if key == story_id or len(ids) - ids.count("") < CROWD:
                    ids.append(story_id)
                    self._filed += [(key, story_id)] * (key != story_id)  # else the index of ids will have it
                    break

    def save(self) -> None:
        """Once the stories are stored."""
        numbers = self._snapshot.numbers_of(story_id for _, story_id in self._filed)
        self._snapshot[CLAIMS].add(id_keys(key for key, _ in self._filed), numbers)


def file_stories(snapshot: Snapshot, stories: Sequence[Story]) -> None:
    """File stories that were stored without being settled, as when a store is migrated."""
    register = Register(snapshot, stories)
    for story in stories:
        register.file(story, story.id)
    register.save()
