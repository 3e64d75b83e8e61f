import json
import logging
import re
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from storygraph import NotFound, NotReady, UsageError
from storygraph.chains.markdown import as_markdown
from storygraph.model.chain import NoChain
from storygraph.store.layout.developments import DEVELOPMENT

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
    assert 5 <= len(days) <= 10
    assert days == sorted(set(days))
    assert {by_id[story_id]["storyline"] for story_id in ids(chain)} == {"seawall"}
    assert len({by_id[story_id]["event"] for story_id in ids(chain)}) >= len(days) - 1
    assert chain.rank > 0.7
    assert chain.minedge == min(link.strength for link in chain.links) > 0


def test_reasons_come_from_the_two_stories(analysed, chain, by_id):
    for link, pair in zip(chain.links, pairwise(ids(chain)), strict=True):
        texts = [" ".join(f"{by_id[i]['title']} {by_id[i]['text']}".split()) for i in pair]
        assert link.words and link.active and set(link.names) <= set(link.words)
        assert link.concept[0][:4].lower() in link.reason.lower()
        for text, sentence in zip(texts, link.sentences, strict=True):
            assert sentence.rstrip("…") in text
            assert all(word[:4].lower() in text.lower() for word in link.words + link.concept)
    for link in chain.links[1:-1]:  # between developments, a link's concept is one of the lattice's own
        found = analysed.concept(" ".join(link.concept))
        assert (set(found.terms), found.support) == (set(link.concept), link.concept_support)


def test_every_step_has_a_sentence_and_none_is_quoted_twice(chain, by_id):
    assert all(step.sentence and step.sentence in " ".join(by_id[step.id]["text"].split()) for step in chain.stories)
    quoted = [step.sentence for step in chain.stories] + [s for link in chain.links for s in link.sentences if s]
    assert len(set(quoted)) == len(quoted) > len(chain.stories)


def test_two_stories_that_open_alike_do_not_quote_the_same_sentence(graph, tmp_path):
    lead = "Otters returned to the old mill pond on the edge of the town last week, wardens said."
    texts = [f"{lead} The otters had been gone for forty years, and nobody had expected to see them again.", lead]
    load(graph, tmp_path, [{"id": name, "title": f"News {name}", "text": text} for name, text in zip("ab", texts)])
    first, second = graph.score(["b", "a"]).stories
    assert first.sentence == lead and second.sentence.startswith("The otters had been gone")


def test_steps_are_the_reports_that_broke_developments(analysed, chain):
    with analysed.reading() as snapshot:
        middle = snapshot.numbers_of(ids(chain)[1:-1])
        assert (snapshot[DEVELOPMENT][middle] == middle).all()


def test_a_verdict_names_the_weakest_link_and_can_fail(analysed, chain):
    assert chain.verdict == "sound" and "weakest link, from step" in chain.reason
    real = ids(chain)
    intruded = analysed.score([*real[:3], "s001", *real[3:]])
    assert intruded.verdict == "doubtful" and "step 4" in intruded.reason and "no concept" in intruded.reason
    backwards = analysed.score(real[::-1])
    assert backwards.verdict == "doubtful" and "back in time" in backwards.reason
    assert as_markdown(backwards).split("\n\n")[1].startswith("**Doubtful.**")


def test_scoring_a_chain_explains_it_as_the_search_did(analysed, chain):
    assert analysed.score(chain) == analysed.score(chain.stories) == replace(chain, method="given")


def test_what_does_not_fit_is_listed(analysed, chain):
    short = analysed.connect(STORM, ELECTION, length=3)
    left_out = [step.id for step in short.left_out]
    assert set(left_out) & set(ids(chain)) and not set(left_out) & set(ids(short))
    assert all(short.stories[0].day <= step.day <= short.stories[-1].day for step in short.left_out)


def test_a_shorter_story_gets_a_shorter_chain(analysed, chain):
    assert len(analysed.connect(*chain.stories[1:4:2]).stories) < len(chain.stories)


@pytest.mark.parametrize("length", [None, 5])
def test_pinning_steps_leaves_the_others_alone(analysed, sample, length):
    stray = next(story["id"] for story in sample[60:] if story["storyline"] == "cup-run")
    for via in [], [stray]:
        found = ids(analysed.connect(STORM, ELECTION, length=length, via=via, save=False))
        for pins in [*combinations(found[1:-1], 1), found[1:-1]]:
            pinned = analysed.connect(STORM, ELECTION, length=length, via=sorted({*via, *pins}), save=False)
            assert ids(pinned) == found and set(pinned.via) == {*via, *pins}


def test_reversed_ends_are_swapped_with_a_notice(analysed, chain, caplog):
    with caplog.at_level(logging.INFO, "storygraph"):
        assert analysed.connect(ELECTION, STORM) == chain
    assert "Swapped" in caplog.text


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


@pytest.mark.parametrize("length", [3, 5, 9])
def test_length_counts_the_ends(analysed, length):
    assert len(analysed.connect(STORM, ELECTION, length=length).stories) == length


def test_a_length_out_of_reach_gives_the_longest_chain_and_says_so(analysed, caplog):
    found = ids(analysed.connect(STORM, ELECTION, length=50))
    assert 9 < len(found) == len(set(found)) < 50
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
    storm, election = (next(s["id"] for s in sample if s["title"].startswith(title)) for title in (STORM, ELECTION))
    for ends in (storm, election), (election, storm):
        found = graph.connect(*ends)
        assert len(found.stories) > 2
        assert {by_id[story_id]["storyline"] for story_id in ids(found)} == {"seawall"}
        assert found.stories[0].id == (storm if "published" in fields else ends[0])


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
    widest, *others = analysed.concepts("ports", limit=None)
    view = analysed.concept(widest.id, limit=None)
    assert "Port" in view.terms and len(view.stories) == view.support
    assert view.narrower and {concept.id for concept in view.narrower} <= {concept.id for concept in others}
    assert widest in analysed.concept(view.narrower[0].id).broader
    assert analysed.concepts("zyzzyva") == analysed.concepts("the") == []


def test_markdown_cites_every_story_and_keeps_text_as_text(graph, tmp_path, sample):
    hostile = {"title": STORM + " <script> [x](javascript:y)\n# z", "url": "https://example.org/a b>c"}
    load(graph, tmp_path, [story | hostile if story["title"].startswith(STORM) else story for story in sample])
    chain = graph.connect(STORM, ELECTION)
    text = as_markdown(chain)
    assert len(re.findall(r"(?m)^\d+\. ", text)) == len({s.id for s in chain.stories + chain.left_out + chain.bridges})
    assert "<https://example.org/a%20b%3Ec>" in text
    assert not re.search(r"(?<!\\)<script|(?<!\\)\]\(|\n# z", text)


def test_the_commands(cli, sample_db):
    db = ["--db", sample_db]
    found = json.loads(cli("connect", STORM, ELECTION, "--alternatives", 1, "--json", *db).stdout)
    assert found["stories"][1]["title"][:30] in cli("chains", found["id"], *db).stdout
    assert found["id"] in cli("chains", *db).stdout
    assert "active:" in cli("score", found["id"], *db).stdout
    plain, full = (cli("chains", found["id"], *flags, *db).stdout for flags in ([], ["--scores"]))
    assert "Linked by" in plain and "minedge" not in plain and "distance" not in plain and "minedge" in full
    cli("chains", found["id"], "--name", "The sea wall", *db)
    assert "The sea wall" in cli("chains", *db).stdout
    cli("chains", found["id"], "--delete", *db)
    cli("chains", found["id"], *db, status=1)
    concept = re.search(r"C[0-9a-f]{14}", cli("concepts", "port", *db).stdout)[0]
    assert "Narrower" in cli("concepts", concept, *db).stdout
    refused = cli("connect", "s001", ELECTION, "--json", *db, status=3)
    assert "No credible chain" in refused.stderr
    assert json.loads(refused.stdout)["forward"][0]["id"] == "s001"
