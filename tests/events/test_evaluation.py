import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from storygraph.errors import InputError, NotFound, NotReady, UsageError
from storygraph.events.det_plot import det_plot
from storygraph.events.evaluation import Errors, b_cubed, det_curve, evaluate, first_stories

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(("miss", "false_alarm", "cost"), [(2 / 63, 6 / 1340, 0.0537), (6 / 36, 46 / 4040, 0.2225)])
def test_the_cost_gives_the_papers_figures(miss, false_alarm, cost):
    assert Errors.at(0.5, miss, false_alarm).cost == pytest.approx(cost, abs=5e-5)


@pytest.mark.parametrize("seed", range(20))
def test_the_curve_holds_the_best_of_all_thresholds(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 12, 60)
    truth = np.array([label not in labels[:row] for row, label in enumerate(labels)])
    novelty = np.round(0.1 + 0.6 * rng.random(60) + 0.3 * truth * rng.random(), 1)  # with many ties

    def rates(threshold):
        return np.mean(novelty[truth] <= threshold), np.mean(novelty[~truth] > threshold)

    curve = det_curve(novelty, first_stories(labels))
    for point in curve:
        assert (point.miss, point.false_alarm) == pytest.approx(rates(point.threshold))
    least = min(np.dot(rates(threshold), [1, 4.9]) for threshold in [0, *novelty])
    assert min(point.cost for point in curve) == pytest.approx(least)


@pytest.mark.parametrize("seed", range(5))
def test_b_cubed_follows_its_definition(seed):
    found, labels = np.random.default_rng(seed).integers(-3, 5, (2, 40))
    together, belong = found[:, None] == found, labels[:, None] == labels
    precision, recall = (np.mean((together & belong).sum(axis=1) / pairs.sum(axis=1)) for pairs in (together, belong))
    score = b_cubed(found, labels)
    assert (score.precision, score.recall) == pytest.approx((precision, recall))
    assert score.f1 == pytest.approx(2 / (1 / precision + 1 / recall))


def test_a_case_worked_on_paper_and_its_plot():
    novelty, event = np.array([1, 0.2, 0.6, 0.4, 0.9, 0.8]), np.array([1, 1, 1, 1, 2, 3])
    found = evaluate("lgt", 0.7, novelty, novelty > 0.7, event, np.array([5, 5, 3, 3, 4, 4]))
    assert (found.stories, found.labelled_events, found.found_events) == (6, 3, 3)
    assert (found.in_use.miss, found.in_use.false_alarm) == pytest.approx((1 / 3, 1 / 3))
    assert (found.best.threshold, found.best.cost) == pytest.approx((0.85, 1 / 3))
    assert (found.b_cubed.precision, found.b_cubed.recall) == pytest.approx((2 / 3, 5 / 6))

    (curve,) = ElementTree.fromstring(det_plot([found])).iter(f"{SVG}polyline")
    points = np.array([point.split(",") for point in curve.get("points").split()], float)
    assert len(points) == len(found.curve)
    assert (np.diff(points, axis=0) >= 0).all()  # rightwards and down


TEXTS = {
    "quake": "Earthquake destroys villages near Quito as rescuers dig through rubble",
    "strike": "Dockers strike over pensions, closing Rotterdam harbour to container ships",
    "final": "Underdogs win cricket final after captain scores unbeaten century",
}


def load(graph, folder, rows, detect=True):
    """Each row is an id, which of TEXTS the story tells, and its label."""
    stories = [
        {"id": name, "title": TEXTS[subject], "text": " ".join(f"{word}{name}" for word in "xyz"), "truth": label}
        for name, subject, label in rows
    ]
    path = folder / "stories.jsonl"
    path.write_text("\n".join(map(json.dumps, stories)))
    graph.ingest(path)
    if detect:
        graph.detect(scheme="tfidf", threshold=0.9)


def test_only_labelled_stories_are_scored(graph, tmp_path):
    rows = [("a", "quake", 0), ("b", "final", None), ("c", "quake", " 0"), ("d", "strike", 7.0), ("e", "strike", ["7"])]
    load(graph, tmp_path, [*rows, ("f", "final", ""), ("g", "final", "cricket")])
    (found,) = graph.evaluate("truth")
    assert (found.scheme, found.stories, found.labelled_events, found.b_cubed.f1) == ("tfidf", 5, 3, 1)
    assert (found.in_use.threshold, found.in_use.false_alarm) == (0.9, 0)
    assert found.in_use.miss == pytest.approx(1 / 3)  # g follows stories that have no label


def test_each_error_says_what_to_do(graph, tmp_path):
    load(graph, tmp_path, [("a", "quake", "one"), ("b", "final", "two")], detect=False)
    with pytest.raises(NotReady, match="storygraph detect"):
        graph.evaluate("truth")
    graph.detect()
    with pytest.raises(NotFound, match="--labels: 'truth'"):
        graph.evaluate()
    with pytest.raises(UsageError, match="--scheme must be"):
        graph.evaluate("truth", ["bm25"])
    with pytest.raises(InputError, match="No two stories share"):
        graph.evaluate("truth")
    load(graph, tmp_path, [("c", "quake", "one")], detect=False)
    with pytest.raises(NotReady, match="not analysed yet"):
        graph.evaluate("truth")
    load(graph, tmp_path, [("d", "strike", ["one", "two"])], detect=False)
    with pytest.raises(InputError, match="Story d has several labels"):
        graph.evaluate("truth")


@pytest.fixture
def labelled(graph, sample, tmp_path):
    """The sample, analysed, with labels that are arbitrary but for being shared."""
    path = tmp_path / "labelled.jsonl"
    path.write_text("\n".join(json.dumps({**story, "event": row // 4}) for row, story in enumerate(sample)))
    graph.ingest(path)
    graph.detect()
    return graph


@pytest.mark.parametrize("scheme", ["lgt", "tfidf", "pidf", "pz"])
def test_a_scheme_run_in_memory_scores_as_it_would_in_the_store(labelled, scheme):
    own, other = labelled.evaluate(schemes=[scheme, "blend", scheme])
    labelled.detect(rebuild=True, scheme=scheme)
    assert labelled.evaluate() == [other]
    assert own.curve != other.curve


def test_the_command_compares_schemes_and_leaves_the_store_alone(labelled, cli, tmp_path):
    labelled.close()
    store = Path(labelled.session.store.address)
    before = store.read_bytes()
    lines = cli("evaluate", "--db", store, "--compare", "--plot", "det.svg", "--json").stdout.splitlines()
    assert [json.loads(line)["scheme"] for line in lines] == ["blend", "lgt", "tfidf", "pidf", "pz"]
    assert len(list(ElementTree.parse(tmp_path / "det.svg").iter(f"{SVG}polyline"))) == 5
    assert f"{json.loads(lines[0])['best']['cost']:.3f}" in cli("evaluate", "--db", store).stdout
    assert ".svg" in cli("evaluate", "--db", store, "--plot", store, status=2).stderr
    assert store.read_bytes() == before
