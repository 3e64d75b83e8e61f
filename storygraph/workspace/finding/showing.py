"""`show`: one story, event, storyline, topic, name or saved chain."""

import re
from dataclasses import replace

import numpy as np

from storygraph.model.chain import Chain
from storygraph.model.describe import salience, top_terms
from storygraph.model.details import Development, EventDetail, Explanation, Share, SubjectDetail
from storygraph.model.kind import Kind
from storygraph.model.sparse import with_data
from storygraph.model.storyline import StorylineDetail
from storygraph.store import described
from storygraph.store.chains import find_chain
from storygraph.store.layout import concepts
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT, MEMBERS, NEAREST, START
from storygraph.store.layout.stories import COPY_OF, INGEST
from storygraph.store.names import name_stories, story_names
from storygraph.store.snapshot import Snapshot
from storygraph.store.storylines import edges_into, edges_out_of, leads
from storygraph.store.written import as_written
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.names import describe_names, find_name
from storygraph.workspace.finding.naming import event_number, known_event, resolve
from storygraph.workspace.finding.views import views
from storygraph.workspace.loading.versions import versions_of
from storygraph.workspace.telling.outlets import first_reports
from storygraph.workspace.telling.storylines import storyline, storyline_number

Detail = Explanation | EventDetail | StorylineDetail | SubjectDetail | Chain
WORDS, SHARES = 12, 5  # how many an explanation gives
SUBJECT_EVENTS = 10


def show(snapshot: Snapshot, name: str) -> Detail:
    """Whatever an id, a URL, a name or some words stand for. Each kind of result has `as_json`."""
    return other_than_story(snapshot, name) or explain(snapshot, name)


def other_than_story(snapshot: Snapshot, name: str) -> Detail | None:
    """A story's own id comes before any other meaning."""
    snapshot.require_stories()
    if snapshot.numbers_of([name])[0] >= 0:
        return None
    if event_number(name):
        return event_detail(snapshot, name)
    if storyline_number(name):
        return storyline(snapshot, name)
    if re.fullmatch("[Tt][1-9][0-9]{0,3}", name):
        numbers = Filters(topic=name).passed(snapshot, snapshot.all_stories())
        return _subject_detail(snapshot, described.topics(snapshot)[int(name[1:]) - 1], numbers)
    if saved := find_chain(snapshot, name):
        return Chain.from_json(saved)
    if (number := find_name(snapshot, name)) is not None:
        mentioning, is_about = name_stories(snapshot, number)
        numbers = mentioning[is_about] if is_about.any() else mentioning
        return _subject_detail(snapshot, describe_names(snapshot, [number])[0], numbers)
    return None


def explain(snapshot: Snapshot, name: str) -> Explanation:
    """A story by id, URL or words, with its nearest earlier story, weights, topics, concepts and names."""
    named = resolve(snapshot, name)
    (story,) = views(snapshot, [named.number])
    copies = snapshot.ids(snapshot.in_order(np.flatnonzero(snapshot[COPY_OF].all() == named.number)))
    why = Explanation(story, copies, versions_of(snapshot, named.number), snapshot.ids(named.others), named.is_doubtful)
    return _with_analysis(snapshot, named.number, why) if story.event else why


def event_detail(snapshot: Snapshot, name: str) -> EventDetail:
    number = known_event(snapshot, name)
    members = snapshot[MEMBERS].one(number)
    stories, report = list(views(snapshot, members)), snapshot[DEVELOPMENT][members]
    is_tied = (snapshot[KIND][members] == Kind.REPORT) & described.could_be_earlier(snapshot, report, members)
    steps = []
    for at in np.flatnonzero(report == members).tolist():
        own = np.flatnonzero(report == members[at])
        steps.append(Development(stories[at], [stories[other].id for other in own], int(is_tied[own].sum())))
    follows, leads_to = (leads(snapshot, edges(snapshot, [number])) for edges in (edges_into, edges_out_of))
    (event,) = described.events(snapshot, [number])
    return EventDetail(event, stories, steps, first_reports(snapshot, members), follows, leads_to)


def _subject_detail(snapshot: Snapshot, subject: object, numbers: np.ndarray) -> SubjectDetail:
    events, counts = np.unique(snapshot[EVENT][numbers], return_counts=True)
    largest = events[np.lexsort((snapshot[START][events], -counts))[:SUBJECT_EVENTS]]
    return SubjectDetail(subject, snapshot.ids(snapshot.in_order(numbers)), described.events(snapshot, largest))


def _with_analysis(snapshot: Snapshot, number: int, why: Explanation) -> Explanation:
    nearest = snapshot[NEAREST][[number]]
    nearest = nearest[snapshot[INGEST][nearest] > 0]
    window = snapshot.window(np.append(nearest, number))
    corpus, analysis, rows = window.corpus, window.analysis, window.rows_of([number])
    telling = salience(corpus, analysis, rows)
    shared = np.isin(telling.indices, analysis.counts[window.rows_of(nearest)].indices)
    terms = [top_terms(corpus, with_data(telling, telling.data * kept), WORDS)[0] for kept in (~shared, shared)]
    new_words, old_words = as_written(snapshot, [[number]] * 2, terms)
    weights, tokens = analysis.weights[rows], analysis.story_topics[rows].toarray()[0]
    heaviest = np.argsort(-weights.data, kind="stable")[: 2 * WORDS]
    topics = described.topics(snapshot)
    return replace(
        why,
        nearest=next(views(snapshot, nearest), None),
        new_words=new_words,
        old_words=old_words,
        weights={corpus.words[weights.indices[at]]: round(float(weights.data[at]), 6) for at in heaviest},
        topics=[
            Share(topics[k].id, topics[k].words, round(float(tokens[k] / tokens.sum()), 4))
            for k in np.argsort(-tokens, kind="stable")[:SHARES]
            if tokens[k]
        ],
        concepts=_concepts(snapshot, report if (report := snapshot[DEVELOPMENT][number]) >= 0 else number),
        names=story_names(snapshot, number),
    )


def _concepts(snapshot: Snapshot, report: int) -> list[Share]:
    """Concepts hold developments, so a story has those of the report that broke its own."""
    own = snapshot[concepts.STORY_CONCEPTS].one(report)
    ids, words = described.concept_ids(snapshot, own), described.listed_words(snapshot, concepts.TERMS, own)
    shares = map(Share, ids, words, snapshot[concepts.SUPPORT][own].tolist())
    return sorted(shares, key=lambda share: (-len(share.words), share.id))[:SHARES]
