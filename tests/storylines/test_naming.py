import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.storylines.naming import names
from storygraph.workspace.stages.storylines.records import slugs_by_language


def named(graph, *storylines):
    """Each storyline is its stories' leads, and a weight for each key word, the heaviest first."""
    leads = [(place, lead) for place, (own, _) in enumerate(storylines) for lead in own]
    graph.ingest([{"id": f"{place}-{n}", "title": "", "text": lead} for n, (place, lead) in enumerate(leads)])
    with graph.reading() as snapshot:
        corpus = snapshot.window(snapshot.all_stories(), tokens=True).corpus
        samples = [corpus.numbers[[i.startswith(f"{place}-") for i in corpus.ids]] for place in range(len(storylines))]
        term_of = {form.lower(): term for form, term in zip(corpus.forms, corpus.form_terms)}
        weights = [weight for _, keys in storylines for weight in keys.values()]
        terms = [term_of[word] for _, keys in storylines for word in keys]
        ends = np.cumsum([0] + [len(keys) for _, keys in storylines])
        keys = csr_array((np.array(weights, float), terms, ends), (len(samples), len(corpus.terms)))
        ((_, slugs),) = slugs_by_language(snapshot, samples, keys, corpus.terms)
        return names(slugs, len(samples))


SALT = (
    ["Anger grows at the salt tax.", "They march on the salt tax.", "Will the salt tax go? Anger remains."],
    {"salt": 1, "tax": 0.8, "anger": 0.3},
)


@pytest.mark.parametrize(
    ("leads", "key_words", "expected"),
    [
        (*SALT, "Salt tax"),
        (
            ["So Quellon Inc rejects a takeover.", "The takeover of Quellon Inc is off.", "But Quellon Inc said so."],
            {"quellon": 1, "inc": 0.5, "rejects": 0.3},
            "Quellon takeover",
        ),
        (
            ["On Monday Minister Oru faced a trial.", "The trial of Minister Oru began on Monday."],
            {"minister": 1, "monday": 0.9, "oru": 0.6, "trial": 0.4},
            "Oru trial",
        ),
        (
            ["Fear of the Bank of Tarn collapse is wide.", "After the Bank of Tarn collapse, a run."],
            {"tarn": 1, "bank": 0.9, "collapse": 0.4},
            "Bank of Tarn collapse",
        ),
        (
            ["In Veldor the Veldorian rebels are near.", "So Veldor says the Veldorian rebels are beaten."],
            {"veldor": 1, "veldorian": 0.9, "rebels": 0.5},
            "Veldorian rebels",
        ),
        (
            ["The pay-freeze dispute is over.", "An end to the pay-freeze dispute."],
            {"freeze": 1, "pay": 0.9, "dispute": 0.5},
            "Pay-freeze dispute",
        ),
    ],
)
def test_a_name_is_a_slug_of_the_stories_own_words(graph, leads, key_words, expected):
    assert named(graph, (leads, key_words)) == [expected]


def test_of_two_storylines_with_one_name_the_first_keeps_it(graph):
    first, second = named(graph, SALT, ([f"Again: {lead}" for lead in SALT[0]], SALT[1]))
    assert first == "Salt tax" != second


def test_a_language_without_cues_still_gets_a_name(graph):
    leads = ["Opettajien lakko jatkuu, ja Kisumu on hiljainen.", "Nyt opettajien lakko on ohi, ja Kisumu herää."]
    assert named(graph, (leads, {"lakko": 1, "opettajien": 0.9})) == ["Opettajien lakko"]


def test_stories_that_open_with_no_key_word_give_no_name(graph):
    assert named(graph, (["nothing to see. " * 50 + "salt"], {"salt": 1})) == [""]
