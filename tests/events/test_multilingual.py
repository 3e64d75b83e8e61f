import sys

import numpy as np
import pytest
from news import partition

from storygraph import InputError, UsageError
from storygraph.events.multilingual import model

TOLD = {
    "quake": {
        "en": "A strong earthquake has struck the coast, killing twelve people and destroying hundreds of houses.",
        "de": "Ein starkes Erdbeben hat die Küste erschüttert; zwölf Menschen starben, Hunderte Häuser sind zerstört.",
        "ru": "На побережье произошло сильное землетрясение, погибли двенадцать человек, разрушены сотни домов.",
    },
    "bank": {
        "en": "The central bank has raised interest rates again in an effort to bring down inflation.",
        "de": "Die Zentralbank hat die Zinsen erneut erhöht, um die Inflation zu senken.",
        "ru": "Центральный банк снова повысил процентные ставки, чтобы снизить инфляцию.",
    },
    "cup": {
        "en": "The women's football team won the championship final on penalties.",
        "de": "Die Fußballerinnen haben das Finale der Meisterschaft im Elfmeterschießen gewonnen.",
        "ru": "Женская футбольная команда выиграла финал чемпионата в серии пенальти.",
    },
}


def told(*codes, day="2024-05-02"):
    return [
        {"id": f"{event}-{code}-{day}", "text": texts[code], "language": code, "published": day, "truth": event}
        for event, texts in TOLD.items()
        for code in codes
    ]


def is_right(graph):
    stories = graph.stories()
    return partition(stories, lambda s: s.event) == partition(stories, lambda s: s.meta["truth"])


@pytest.fixture
def read(monkeypatch):
    """The texts read by a stand-in model, which knows just these sentences."""
    texts, axes = [], {text: axis for axis, versions in enumerate(TOLD.values()) for text in versions.values()}

    class Model:
        def encode(self, leads, **_):
            texts.extend(leads)
            return np.eye(len(TOLD))[[axes[lead] for lead in leads]]

    monkeypatch.setattr(model, "loaded", lambda name: Model())
    return texts


def test_the_real_model_joins_three_languages(graph):
    pytest.importorskip("sentence_transformers")
    graph.ingest(told("en", "de", "ru"))
    graph.detect(multilingual=True)
    assert is_right(graph)
    with pytest.raises(InputError, match="--model"):
        model.loaded("/no/such/folder")


def test_a_later_language_joins_known_events_and_each_story_is_read_once(graph, read):
    graph.ingest(told("en"))
    graph.detect(multilingual=True)
    assert not read  # there is no other language yet
    before = {s.id: s.event for s in graph.stories()}
    for code, day in (("de", "2024-05-03"), ("ru", "2024-05-04")):
        graph.ingest(told(code, day=day))
        assert graph.detect().new_events == []
    stories = graph.stories()
    assert is_right(graph)
    assert before.items() <= {s.id: s.event for s in stories}.items()
    assert len(read) == len(set(read)) == 9
    assert max(s.novelty for s in stories if not s.first) < min(s.novelty for s in stories if s.first)


def test_stories_months_apart_are_not_read(graph, read):
    graph.ingest(told("en") + told("de", day="2024-12-01"))
    assert graph.detect(multilingual=True).events == 6
    assert not read


def test_without_the_option_nothing_is_loaded_and_a_mixed_store_is_told_once(graph, monkeypatch, caplog):
    monkeypatch.delattr(model, "loaded")
    for code, day in (("en", "2024-05-02"), ("de", "2024-05-03"), ("ru", "2024-05-04")):
        graph.ingest(told(code, day=day))
        graph.detect()
        assert caplog.text.count("--multilingual") == (code != "en")


def test_a_missing_extra_is_named_and_nothing_is_saved(graph, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    graph.ingest(told("en"))
    with pytest.raises(UsageError, match=r"pip install .*\[multilingual\]"):
        graph.detect(multilingual=True, model="another")
    assert graph.detect().events == 3


@pytest.mark.parametrize("options", [{"model": "x"}, {"multilingual": True, "online": True}, {"sweeps": 10**20}])
def test_impossible_settings_are_refused(graph, options):
    graph.ingest(told("en"))
    with pytest.raises(UsageError):
        graph.detect(**options)
