"""Random histories of a store against a simple model, and what an update costs."""

import random
from collections import Counter

import numpy as np
import pytest

import storygraph
from storygraph.store import index, pages
from storygraph.store.layout import events, stories, words
from storygraph.workspace.stages import batch, context


def check(graph, model, analysed):
    held = graph.stories() if model else []
    assert [(s.id, s.text) for s in held] == [
        (s["id"], s["text"]) for s in sorted(model.values(), key=lambda s: (s["published"], s["id"]))
    ]
    assert {s.id: s.event for s in held if s.event} == analysed
    status, sizes = graph.status(), Counter(analysed.values())
    assert (status["stories"], status["pending"], status["events"]) == (
        len(model),
        len(model) - len(analysed),
        len(sizes),
    )
    assert status["copies"] == sum(bool(s.copy_of) for s in held)
    assert {s.copy_of for s in held} <= {None, *model}
    if analysed:
        assert {event.id: event.size for event in graph.events()} == sizes
        assert {s.id for s in held if s.first} == set({s.event: s.id for s in reversed(held) if s.event}.values())
    with graph.reading() as snapshot:
        numbers, terms = snapshot.all_stories(), np.arange(snapshot.size("term"))
        counted = np.bincount(snapshot[events.COUNTS].get(numbers)[1]["term"], minlength=len(terms))
        assert (snapshot[events.DF][terms] == counted).all()
        expected = {
            (term, number)
            for number in numbers.tolist()
            for term in snapshot[words.FORM_TERM][snapshot[words.TOKENS].one(number)].tolist()
            if term >= 0
        }
        which, entries = snapshot[words.POSTINGS].find(terms)
        assert sorted(zip(which.tolist(), entries["story"].tolist())) == sorted(expected)
        assert status["words"] == len(set(which.tolist()))


@pytest.mark.parametrize("seed", range(4))
def test_any_history_matches_the_model(tmp_path, sample, monkeypatch, seed):
    """With batches, contexts and pages far smaller than the store, as in a very large one."""
    monkeypatch.setattr(batch, "MOST_STORIES", 12)
    monkeypatch.setattr(context, "NEIGHBOURS", 10)
    monkeypatch.setattr(index, "ENTRIES_PER_PAGE", 64)
    monkeypatch.setattr(pages, "ROOM", 200_000)
    chance, path, model, analysed, numbers = random.Random(seed), tmp_path / "grown.db", {}, {}, {}
    fresh = [{key: s[key] for key in ("id", "title", "text", "published")} for s in chance.sample(sample, len(sample))]
    graph = storygraph.open(path)
    for step in ["ingest", *chance.choices(["ingest", "correct", "remove", "detect", "reopen"], [3, 2, 2, 3, 1], k=20)]:
        if step == "ingest" or not model:
            added = [fresh.pop() for _ in range(min(chance.randint(1, 16), len(fresh) // 2))]
            graph.ingest(added)
            model |= {story["id"]: story for story in added}
        elif step == "correct":
            name = chance.choice(sorted(model))
            model[name] = model[name] | {"text": f"{model[name]['text']} Officials later added {chance.random()}."}
            assert graph.ingest(model[name]).revised == 1
            analysed.pop(name, None)
        elif step == "remove":
            gone = chance.sample(sorted(model), min(len(model), chance.randint(1, 3)))
            graph.remove(*gone)
            model, analysed = ({k: v for k, v in known.items() if k not in gone} for known in (model, analysed))
        elif step == "detect":
            graph.detect(topics=4)
            analysed = {story.id: story.event for story in graph.stories()} | analysed
        else:
            graph.close()
            graph = storygraph.open(path)
        check(graph, model, analysed)
        with graph.reading() as snapshot:
            for name, number in zip(model, snapshot.numbers_of(model).tolist()):
                assert numbers.setdefault(name, number) == number
    graph.close()


def test_naming_a_storys_outlet_later_garbles_nothing(graph, sample):
    bare = [story | {"source": None} for story in sample]
    bare[0]["title"] += " - Zorbulon Chronicler"
    graph.ingest(bare)
    graph.detect()
    before = {event.id: event.words for event in graph.events() if event.first_story != bare[0]["id"]}
    graph.ingest(bare[0] | {"source": "Zorbulon Chronicler"})
    graph.detect()
    assert before.items() <= {event.id: event.words for event in graph.events()}.items()
    assert graph.topics()


def test_removing_one_story_and_adding_one_leaves_other_events_novelties(analysed):
    before = {story.id: story.novelty for story in analysed.stories() if story.id != "s001"}
    analysed.remove("s001")
    analysed.ingest({"id": "new", "title": "Lighthouse keeper retires", "published": "2025-01-01"})
    analysed.detect()
    assert before.items() <= {story.id: story.novelty for story in analysed.stories()}.items()


def test_a_backdated_story_rewrites_no_other_storys_text_or_words(analysed, monkeypatch):
    store, written = analysed.session.store, []
    put = store.put
    monkeypatch.setattr(store, "put", lambda pages: (written.extend(pages), put(pages)))
    analysed.ingest({"id": "old", "title": "Lighthouse keeper retires", "published": "1901-01-01"})
    analysed.detect()
    tables = Counter(key.partition("/")[0] for key in written)
    assert [tables[table.name] for table in (stories.RECORD, words.TOKENS, events.COUNTS, events.WEIGHTS)] == [1] * 4
