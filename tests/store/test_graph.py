"""The projection, through the NetworkX view, against what the other interfaces say."""

from collections import Counter

import networkx as nx
import pytest

from storygraph.errors import NotFound, UsageError


def nodes(graph, kind):
    return {name: data for name, data in graph.nodes(data=True) if data["kind"] == kind}


def out(graph, source, kind):
    return {target: data for _, target, data in graph.out_edges(source, data=True) if data["kind"] == kind}


def test_it_holds_what_status_counts(analysed, chain):
    counts, status = Counter(kind for _, kind in analysed.graph().nodes(data="kind")), analysed.status()
    names = {"Story": "stories", "Word": "words", "Event": "events", "Concept": "concepts", "Chain": "chains"}
    assert {label: counts[label] for label in names} == {label: status[name] for label, name in names.items()}


def test_stories_and_events_agree_with_their_listing(analysed):
    graph = analysed.graph()
    for story in analysed.stories():
        name, event = f"Story:{story.id}", f"Event:{story.event}"
        node = graph.nodes[name]
        assert (node["text"], node["published"], node["first"]) == (story.text, story.published, story.first)
        assert node["novelty"] == pytest.approx(story.novelty, abs=1e-3)
        assert list(out(graph, name, "REPORTS")) == [event]
        assert (list(out(graph, event, "FIRST_STORY")) == [name]) == story.first
        assert list(out(graph, name, "COPY_OF")) == ([f"Story:{story.copy_of}"] if story.copy_of else [])
    for name, event in nodes(graph, "Event").items():
        dates = [graph.nodes[story]["published"] for story in graph.predecessors(name) if story.startswith("Story:")]
        assert (event["size"], event["start"], event["end"]) == (len(dates), min(dates), max(dates))


def test_storylines_and_names_agree_with_their_listing(analysed):
    graph = analysed.graph()
    assert len(nodes(graph, "Storyline")) == len(analysed.storylines(limit=None)) > 0
    for storyline in analysed.storylines(limit=None):
        node, events = graph.nodes[f"Storyline:{storyline.id}"], list(graph.predecessors(f"Storyline:{storyline.id}"))
        assert (node["name"], node["size"]) == (storyline.name, sum(graph.nodes[event]["size"] for event in events))
    leads = [
        (graph.nodes[a], graph.nodes[b], data) for a, b, data in graph.edges(data=True) if data["kind"] == "LEADS_TO"
    ]
    assert leads
    assert all(a["start"] <= b["start"] and data["words"] and 0 < data["strength"] <= 1 for a, b, data in leads)
    name = analysed.names()[0]
    assert sum(about for *_, about in graph.in_edges(f"Name:{name.text}", data="about")) == name.about


def test_weights_and_topics_match_their_relationships(analysed):
    graph, df = analysed.graph(), Counter()
    for name, story in nodes(graph, "Story").items():
        weights = {graph.nodes[word]["text"]: data["weight"] for word, data in out(graph, name, "CONTAINS").items()}
        assert dict(zip(story["terms"], story["weights"])) == weights
        assert story["weights"] == sorted(weights.values(), reverse=True)
        df.update(list(weights))
        about = {int(topic.removeprefix("Topic:T")) - 1: d["share"] for topic, d in out(graph, name, "ABOUT").items()}
        assert sum(story["topics"]) == pytest.approx(1, abs=1e-4)
        assert about == {k: s for k, s in enumerate(story["topics"]) if s >= 0.1 or s == max(story["topics"])}
    assert df == Counter({word["text"]: word["df"] for word in nodes(graph, "Word").values()})


def test_words_are_real_words(analysed, sample):
    written = " ".join(f"{story['title']} {story['text']}" for story in sample).lower().replace("’", "'")
    words = {word["text"].lower() for word in nodes(analysed.graph(labels=["Word"]), "Word").values()}
    assert all(word in written for word in words)
    assert "library" in words and "librari" not in words


def test_concepts_are_sets_of_their_stories_words(analysed):
    graph = analysed.graph()
    for name, concept in nodes(graph, "Concept").items():
        terms = set(concept["terms"])
        assert {graph.nodes[word]["text"] for word in out(graph, name, "HAS_TERM")} == terms
        assert all(set(graph.nodes[broader]["terms"]) < terms for broader in out(graph, name, "SPECIALISES"))
    memberships = [(story, concept) for story, concept, kind in graph.edges(data="kind") if kind == "IN_CONCEPT"]
    assert memberships
    assert all(set(graph.nodes[concept]["terms"]) <= set(graph.nodes[story]["terms"]) for story, concept in memberships)


def test_a_chain_is_its_steps_and_links(analysed, chain):
    graph, names = analysed.graph(chain=chain.id), [f"Story:{step.id}" for step in chain.stories]
    assert set(nodes(graph, "Story")) == set(names)
    steps = out(graph, f"Chain:{chain.id}", "STEP")
    assert [steps[name]["position"] for name in names] == list(range(len(names)))
    for earlier, later, link in zip(names, names[1:], chain.links):
        held = out(graph, earlier, "NEXT")[later]
        assert (held["chain"], held["distance"], held["words"]) == (chain.id, link.distance, link.words)


def test_a_part_is_its_stories_and_their_neighbours_in_the_whole(analysed, chain):
    whole, event = analysed.graph(), max(analysed.events(), key=lambda event: event.size).id
    part, stories = analysed.graph(event=event), {f"Story:{story.id}" for story in analysed.stories(event=event)}
    touched = {other for story in stories for other in whole.successors(story) if not other.startswith("Story:")}
    expected = whole.subgraph(stories | touched | set(out(whole, f"Event:{event}", "PART_OF")))
    assert dict(part.nodes(data=True)) == dict(expected.nodes(data=True))
    assert sorted(part.edges(data="kind")) == sorted(edge for edge in expected.edges(data="kind") if edge[2] != "NEXT")


def test_labels_leave_out_other_nodes(analysed):
    graph = analysed.graph(stories=["s001"], labels=["story", "Event"])
    assert sorted(kind for *_, kind in graph.edges(data="kind")) == ["BROKE_IN", "FIRST_STORY", "REPORTS"]
    assert len(graph) == 2
    assert len(analysed.graph(stories=[])) == 0


def test_stories_not_yet_analysed_have_no_findings(graph):
    graph.ingest({"id": "a", "title": "Harbour reopens"}, {"id": "b", "title": "", "text": "The"})
    view = graph.graph()
    assert set(nodes(view, "Story")) == {"Story:a", "Story:b"}
    assert "novelty" not in view.nodes["Story:a"] and not view.edges


@pytest.mark.parametrize("part", [{"event": "E9999"}, {"event": "x"}, {"chain": "K0"}, {"labels": ["Person"]}])
def test_an_unknown_part_is_an_error(analysed, part):
    with pytest.raises((NotFound, UsageError)):
        analysed.graph(**part)


def test_networkx_would_build_the_same_graph_edge_by_edge(analysed, chain):
    made = analysed.graph()
    rebuilt = nx.MultiDiGraph()
    rebuilt.add_nodes_from(made.nodes(data=True))
    rebuilt.add_edges_from(made.edges(data=True))
    assert nx.utils.graphs_equal(made, rebuilt) and made.pred == rebuilt.pred
    source, target, key = next(iter(made.edges(keys=True)))
    made.remove_edge(source, target, key)
    assert key not in made.pred[target].get(source, {})
