"""Archives whose affairs are labelled, for fitting and measuring storylines.

Each line of affairs.tsv is a model-written rule: an affair's stories are those between two days whose openings match
its patterns. That is rough, but it labels every story, so it counts what a storyline wrongly takes in. It also has a
pattern for the names that a reader would recognise. In a corpus that has no rules, each labelled `event` is an affair.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from common import rows, visible

import storygraph
from storygraph.model.arrays import positions
from storygraph.store.layout.events import EVENT, SIZE
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.stages.storylines import profiles

RULES = Path(__file__).with_name("affairs.tsv")
OPENING = 600  # characters

# "corpus-word" is the stories that open with the word, as an export on one subject would be.
ARCHIVES = (
    *("reuters", "politics", "cuba_covid", "people", "wikinews", "timeline17", "basil", "registry", "shootings"),
    *("reuters-japan", "reuters-brazil", "politics-boehner", "politics-holder", "people-zuma"),
)


@dataclass
class Labelled:
    name: str
    snapshot: Snapshot  # open until the next archive is asked for. Changes to it stay in memory
    loaded: profiles.Loaded  # every event, profiled by today's code
    affairs: list[str]
    stories: np.ndarray  # events x affairs: how many of the event's stories are in the affair

    @property
    def corpus(self) -> str:
        return self.name.partition("-")[0]

    @property
    def subject(self) -> str:
        return self.name.partition("-")[2]

    def overlaps(self, group: np.ndarray) -> np.ndarray:
        """Groups x affairs, in stories."""
        found = np.zeros((group.max() + 1, len(self.affairs)))
        np.add.at(found, group, self.stories)
        return found


def labelled(corpora: Path, stores: Path | None, names: tuple[str, ...] = ARCHIVES) -> Iterator[Labelled]:
    """The stores are built in `stores` unless they are there already, or else in a temporary folder."""
    with TemporaryDirectory() as temporary:
        for name in names:
            corpus, _, subject = name.partition("-")
            stories = [story for story in rows(corpora / f"{corpus}.jsonl.gz") if subject in _opening(story)]
            db = (stores or Path(temporary)) / f"{name}.db"
            is_built = db.exists()
            with storygraph.open(db) as graph:
                if not is_built:
                    graph.ingest(visible(stories))
                    graph.detect()
                with graph.reading() as snapshot:
                    yield _labelled(
                        name, snapshot.scratch(), _with_key(_affairs(corpus, stories), corpora / f"{name}.key.json")
                    )


def _labelled(name: str, snapshot: Snapshot, affairs: dict[str, list[str]]) -> Labelled:
    events = np.flatnonzero(snapshot[SIZE].all())
    profiles.save(snapshot, snapshot.window(snapshot.all_stories()), events)
    loaded = profiles.load(snapshot, events)
    members = (positions(snapshot[EVENT][snapshot.numbers_of(ids)], loaded.events) for ids in affairs.values())
    stories = np.column_stack([np.bincount(some, minlength=len(events)) for some in members])
    sizes = loaded.profiles.sizes[:, None]
    return Labelled(name, snapshot, loaded, list(affairs), np.where(2 * stories >= sizes, sizes, stories))


def rules_of(corpus: str) -> list[dict[str, str]]:
    every = csv.DictReader(RULES.read_text().splitlines(), delimiter="\t", restval="")
    return [rule for rule in every if rule["corpus"] == corpus]


def _affairs(corpus: str, stories: list[dict[str, Any]]) -> dict[str, list[str]]:
    rules, found = rules_of(corpus), defaultdict(list)
    openings = list(map(_opening, stories))
    for rule in rules:
        words, more = re.compile(rule["words"]), re.compile(rule["more words"])
        for story, opening in zip(stories, openings):
            is_timely = rule["since"] <= story["published"] < (rule["until"] or "9999")
            if is_timely and words.search(opening) and more.search(opening):
                found[rule["affair"]].append(story["id"])
    for story in [] if rules else stories:
        found[story["event"]].append(story["id"])
    return found


def _with_key(affairs: dict[str, list[str]], path: Path) -> dict[str, list[str]]:
    """Each storyline of a key (see keyed.py) adds its stories to the affair that has most of them."""
    for storyline in json.loads(path.read_text())["storylines"] if path.exists() else []:
        ids = {i for moment in storyline["moments"] for i in moment["reports"] + moment["around"]}
        affair = max(affairs, key=lambda name: len(ids.intersection(affairs[name])))
        affairs[affair] = sorted(ids.union(affairs[affair]))
    return affairs


def _opening(story: dict[str, Any]) -> str:
    return " ".join(f"{story['title']} {story['text'][:OPENING]}".lower().split())
