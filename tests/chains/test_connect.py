import json
import logging
import re
from itertools import combinations, pairwise

import pytest

import storygraph
from storygraph import NotFound, NotReady, UsageError
from storygraph.chains.markdown import as_markdown
from storygraph.model.chain import Chain, NoChain

STORM, ELECTION = "Storm Ysolde breaches Port Kessary sea wall", "Roake wins Estmarrow election"


def ids(chain):
    return [step.id for step in chain.stories]


def load(graph, folder, stories):
    path = folder / "stories.jsonl"
    path.write_text("".join(json.dumps(story) + "\n" for story in stories))
    graph.ingest(path)
    graph.detect()
    return graph


@pytest.fixture
def chain(analysed):
    return analysed.connect(STORM, ELECTION)


@pytest.fixture
def by_id(sample):
    return {story["id"]: story for story in sample}


def test_a_chain_goes_forward_along_the_storyline(chain, by_id):
    days = [step.day for step in chain.stories]
    assert 5 <= len(days) <= 8
    assert days == sorted(set(days))
    assert {by_id[story_id]["storyline"] for story_id in ids(chain)} == {"seawall"}
    assert len({by_id[story_id]["event"] for story_id in ids(chain)}) >= len(days) - 1
    assert chain.rank > 0.9
    assert chain.minedge == min(link.strength for link in chain.links) > 0


def test_reasons_come_from_the_two_stories(chain, by_id):
    for link, pair in zip(chain.links, pairwise(ids(chain)), strict=True):
        texts = [" ".join(f"{by_id[i]['title']} {by_id[i]['text']}".split()) for i in pair]
        assert link.words and link.active and set(link.names) <= set(link.words)
        for text, sentence in zip(texts, link.sentences, strict=True):
            assert sentence and sentence.rstrip("…") in text and not text.startswith(sentence)
            assert all(word[:4].lower() in text.lower() for word in link.words + link.concept)


@pytest.mark.parametrize(
    "sentence", ["Otters left the U.S.\nTreasury pond for good.", "Mr. Ash and Gen. Birch fed the otters at the pond."]
)
def test_a_quoted_sentence_is_whole(graph, tmp_path, sentence):
    texts = [f"It rained. {sentence}\n    Nobody knows why.", "Otters like a pond.", "Banks fail."]
    load(graph, tmp_path, [{"id": name, "title": "News", "text": text} for name, text in zip("abc", texts)])
    assert graph.score(["a", "b"]).links[0].sentences == [" ".join(sentence.split()), texts[1]]


def test_reversed_ends_are_swapped_with_a_notice(analysed, chain, caplog):
    with caplog.at_level(logging.INFO, "storygraph"):
        assert analysed.connect(ELECTION, STORM) == chain
    assert "Swapped" in caplog.text


def test_a_saved_chain_comes_back_the_same_and_only_once(analysed, chain):
    analysed.connect(STORM, ELECTION)
    analysed.connect(STORM, ELECTION, length=4, save=False)
    assert analysed.chains() == [chain] == [analysed.chain(chain.id)]
    assert Chain.from_json(json.loads(json.dumps(chain.as_json()))) == chain
    assert analysed.score([chain.id]).minedge == chain.minedge


def test_a_busy_store_still_gives_the_chain(analysed, sample_db, caplog):
    with storygraph.open(sample_db) as other, other.session.writing():
        assert analysed.connect(STORM, ELECTION).links
    assert "not saved" in caplog.text
    assert not analysed.chains()


def test_unrelated_stories_are_refused(analysed, sample):
    storylines = [story["storyline"] for story in sample]
    loners = [story["id"] for story in sample if storylines.count(story["storyline"]) == 1]
    for start, goal in [*combinations(loners[:6], 2), *((loner, ELECTION) for loner in loners[:6])]:
        with pytest.raises(NoChain) as refusal:
            analysed.connect(start, goal)
        assert refusal.value.forward[0].id == start
    assert not analysed.chains()


def test_ends_that_share_little_are_joined_through_a_bridge(analysed, by_id):
    chain = analysed.connect("Port Kessary shut to cargo", "Norhaldt buys Voltmarra")
    assert analysed.score([ids(chain)[0], ids(chain)[-1]]).links[0].weak
    assert len(chain.stories) > 2
    assert {by_id[story_id]["storyline"] for story_id in ids(chain)} == {"seawall", "battery"}


@pytest.mark.parametrize("length", [3, 5, 12])
def test_length_counts_the_ends(analysed, length):
    assert len(analysed.connect(STORM, ELECTION, length=length).stories) == length


def test_a_length_out_of_reach_gives_the_longest_chain_and_says_so(analysed, caplog):
    found = ids(analysed.connect(STORM, ELECTION, length=50))
    assert 12 < len(found) == len(set(found)) < 50
    assert "not 50" in caplog.text


def test_via_and_avoid(analysed, chain, by_id):
    step = chain.stories[2]
    assert step.id not in ids(analysed.connect(STORM, ELECTION, avoid=[step.id]))
    assert step.event not in [
        other.event for other in analysed.connect(STORM, ELECTION, avoid=step.event).stories[1:-1]
    ]
    without = analysed.connect(STORM, ELECTION, avoid=["Venning resigns"])
    assert not any("Venning resigns" in by_id[story_id]["title"] for story_id in ids(without)[1:-1])
    stop = next(i for i, s in by_id.items() if s["storyline"] == "seawall" and i > step.id and i not in ids(chain))
    through = ids(analysed.connect(STORM, ELECTION, via=[stop, step.id], length=7))
    assert {stop, step.id} <= set(through) and through == sorted(set(through)) and len(through) == 7


def test_a_stop_off_the_storyline_is_kept_behind_weak_links(analysed, sample):
    stray = next(story["id"] for story in sample[60:] if story["storyline"] == "cup-run")
    found = analysed.connect(STORM, ELECTION, via=[stray], length=3)
    assert ids(found)[1] == stray and all(link.weak for link in found.links)
    with pytest.raises(NoChain):
        analysed.connect("s001", ELECTION, via=[stray])


def test_alternatives_go_through_other_events(analysed):
    best = analysed.connect(STORM, ELECTION, length=5, alternatives=2)
    assert best.alternatives and len(analysed.chains()) == 1 + len(best.alternatives)
    for one, other in combinations([best, *best.alternatives], 2):
        assert len({step.event for step in one.stories[1:-1]} & {step.event for step in other.stories[1:-1]}) <= 1


def test_an_event_stands_for_its_first_story(analysed, chain):
    events = [chain.stories[0].event, chain.stories[3].event]
    found = ids(analysed.connect(*events))
    assert [found[0], found[-1]] == [analysed.event(event).first_story for event in events]


@pytest.mark.parametrize("method", ["storyline", "shortest"])
def test_max_distance_bounds_every_link(analysed, method):
    found = analysed.connect(STORM, ELECTION, method=method, max_distance=0.94)
    assert max(link.distance for link in found.links) <= 0.94
    with pytest.raises(NoChain, match="--max-distance"):
        analysed.connect(STORM, ELECTION, method=method, max_distance=0.3)


@pytest.mark.parametrize(
    "options",
    [
        {"length": 1},
        {"length": 51},
        {"alternatives": -1},
        {"method": "best"},
        {"clique": 3},
        {"max_distance": float("nan")},
        {"method": "shortest", "length": 4},
        {"via": ["s001"]},
        {"via": ["s050"], "length": 2},
        {"via": ["s050"], "avoid": ["s050"]},
    ],
)
def test_impossible_options_are_refused(analysed, options):
    with pytest.raises(UsageError):
        analysed.connect(STORM, ELECTION, **options)


def test_ends_must_be_known_analysed_and_different(analysed, tmp_path):
    (tmp_path / "late.jsonl").write_text('{"id": "late", "title": "Sea wall rebuilt"}')
    analysed.ingest(tmp_path / "late.jsonl")
    for goal, error in ("s999", NotFound), ("late", NotReady), ("s010", UsageError):
        with pytest.raises(error):
            analysed.connect("s010", goal)
    assert analysed.connect(STORM, ELECTION).links


@pytest.mark.parametrize("fields", [("id", "title", "text"), ("id", "title", "published"), ("id", "title")])
def test_undated_stories_and_bare_headlines(graph, tmp_path, sample, by_id, fields):
    load(graph, tmp_path, [{name: story[name] for name in fields} for story in sample])
    for ends in (STORM, ELECTION), (ELECTION, STORM):
        found = graph.connect(*ends)
        assert len(found.stories) > 2
        assert {by_id[story_id]["storyline"] for story_id in ids(found)} == {"seawall"}
        assert found.stories[0].title.startswith(STORM if "published" in fields else ends[0])


@pytest.mark.parametrize("method", ["storyline", "shortest"])
@pytest.mark.parametrize("texts", [("", ""), ("Otters return", ""), ("Otters return", "Bank fails")])
def test_two_stories_with_nothing_in_common(graph, tmp_path, texts, method):
    load(graph, tmp_path, [{"id": name, "title": "The", "text": text} for name, text in zip("ab", texts)])
    with pytest.raises(NoChain):
        graph.connect("a", "b", method=method)
    scored = graph.score(["a", "b", "a"], influence="walk")
    assert (scored.minedge, scored.rank, scored.links[0].weak) == (0, None, True)


def test_identical_stories_are_joined_directly(graph, tmp_path, sample):
    load(graph, tmp_path, [{"id": name, "text": sample[5]["text"]} for name in "abc"])
    found = graph.connect("a", "c")
    assert (ids(found), found.links[0].distance, found.redundancy) == (["a", "c"], 0, 0.5)


def test_score_sees_intruders_and_repeats(analysed, chain):
    real = ids(chain)
    for influence in "direct", "walk":
        intruded = analysed.score([*real[:3], "s001", *real[3:]], influence=influence)
        assert intruded.minedge < analysed.score(real, influence=influence).minedge
        assert intruded.links[2].weak
    repeated = analysed.score(["s010", "s001", "s010"])
    assert (repeated.dispersion, repeated.redundancy) == (0, pytest.approx(1 / 3))


def test_concepts_can_be_walked(analysed):
    widest, *others = analysed.concepts("seas walls", limit=None)
    view = analysed.concept(widest.id, limit=None)
    assert {"sea", "wall"} <= set(view.terms) and len(view.stories) == view.support
    assert view.narrower and {concept.id for concept in view.narrower} <= {concept.id for concept in others}
    assert widest in analysed.concept(view.narrower[0].id).broader
    assert analysed.concepts("zyzzyva") == analysed.concepts("the") == []


def test_markdown_cites_every_story_and_keeps_text_as_text(graph, tmp_path, sample):
    hostile = {"title": STORM + " <script> [x](javascript:y)\n# z", "url": "https://example.org/a b>c"}
    load(graph, tmp_path, [story | hostile if story["title"].startswith(STORM) else story for story in sample])
    chain = graph.connect(STORM, ELECTION)
    text = as_markdown(chain)
    assert len(re.findall(r"(?m)^\d+\. ", text)) == len(chain.stories)
    assert "<https://example.org/a%20b%3Ec>" in text
    assert not re.search(r"(?<!\\)<script|(?<!\\)\]\(|\n# z", text)


def test_the_commands(cli, sample_db):
    db = ["--db", sample_db]
    found = json.loads(cli("connect", STORM, ELECTION, "--alternatives", 1, "--json", *db).stdout)
    assert found["stories"][1]["title"][:30] in cli("chains", found["id"], *db).stdout
    assert found["id"] in cli("chains", *db).stdout
    assert "active:" in cli("score", found["id"], *db).stdout
    concept = re.search(r"C[0-9a-f]{14}", cli("concepts", "wall", *db).stdout)[0]
    assert "Narrower" in cli("concepts", concept, *db).stdout
    refused = cli("connect", "s001", ELECTION, "--json", *db, status=3)
    assert "No credible chain" in refused.stderr
    assert json.loads(refused.stdout)["forward"][0]["id"] == "s001"
