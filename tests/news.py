"""Small made-up corpora for tests."""

import random
from datetime import UTC, datetime, timedelta

from storygraph.model.story import Story

START = datetime(2024, 1, 1, tzinfo=UTC)


def story(story_id, title="", text="", day=0, **fields):
    return Story(story_id, title, text, None if day is None else START + timedelta(days=day), **fields)


def invented_words(rng, count):
    return ["".join(rng.choices("bdfgkmptvz", k=3)) + "".join(rng.choices("aou", k=2)) + "x" for _ in range(count)]


def planted_events(seed, events=30):
    """Rows in story order. An event's stories mix its own words with everyday ones, and come within a day."""
    rng = random.Random(seed)
    everyday, rows = invented_words(rng, 400), []
    for event in range(events):
        own, day = invented_words(rng, 14), rng.uniform(0, 60)
        for _ in range(rng.randint(1, 7)):
            words = rng.choices(own, k=25) + rng.choices(everyday, k=35)
            rng.shuffle(words)
            published = (START + timedelta(days=day + rng.random())).isoformat(timespec="seconds")
            rows.append(
                {"title": " ".join(rng.sample(own, 4)), "text": " ".join(words), "published": published, "truth": event}
            )
    rows.sort(key=lambda row: row["published"])
    return [row | {"id": f"n{number:03}"} for number, row in enumerate(rows)]


def partition(stories, key):
    groups = {}
    for found in stories:
        groups.setdefault(key(found), set()).add(found.id)
    return {frozenset(group) for group in groups.values()}
