"""Tell reports from previews, opinion and routine notices, by the style of a story's title and opening."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import spans
from storygraph.model.corpus import QUESTION_END, Corpus
from storygraph.model.fitted import Signals, cues, fitted_weights, log_odds
from storygraph.model.groups import group_of
from storygraph.model.kind import Kind

LEAD, OPENING = 45, 180  # tokens of the text: about one sentence, and about six
CUES = [  # what a form can be a sign of. Stores keep places in this list, so add only at its end
    *("unread", "plain", "figure", "question", "past", "day", "attribution", "future", "possibility", "infinitive"),
    *("explaining", "column", "personal", "judging", "present", "article"),
]
UNREAD, PLAIN, FIGURE, QUESTION, PAST = range(5)
HEDGES = [CUES.index(cue) for cue in ("future", "possibility", "infinitive")]  # before a verb: it has not happened
CERTAIN = 10.0  # log-odds


class Kinds(NamedTuple):
    kind: np.ndarray  # uint8 Kind
    straightness: np.ndarray  # float32 chance that the story is a report


def form_cues(forms: Sequence[str], language: str) -> np.ndarray:
    """What each form is a sign of, as a place in CUES."""
    known = cues(__package__, language)
    cue_of = {word: CUES.index(name) for name, words in known.get("words", {}).items() for word in words.split()}
    past = tuple(known.get("past_endings", ()))

    def cue(form: str) -> int:
        return cue_of.get(form) or (FIGURE if form[:1].isdigit() else PAST if form.endswith(past) else PLAIN)

    return np.array([cue(form.lower()) for form in forms], np.uint8)


def classify(corpus: Corpus, rows: np.ndarray, cue_of_form: np.ndarray, language: str) -> Kinds:
    """The kind of each of these rows, which share a language. Without cues for it, only figures and labels count."""
    weights, signals = fitted_weights(__package__), kind_signals(corpus, rows, cue_of_form)
    odds = np.zeros((len(rows), len(Kind)))  # of each kind against a report
    for kind in (Kind.PREVIEW, Kind.OPINION, Kind.ROUTINE):
        can_tell = kind == Kind.ROUTINE or cues(__package__, language)
        odds[:, kind] = log_odds(weights[kind.label], signals) if can_tell else -CERTAIN
    outlets, urls = ([texts[row] for row in rows.tolist()] for texts in (corpus.outlets, corpus.urls))
    odds[labelled_opinion(outlets, urls, language), Kind.OPINION] = CERTAIN
    return Kinds(odds.argmax(axis=1).astype(np.uint8), (1 / np.exp(odds).sum(axis=1)).astype(np.float32))


def kind_signals(corpus: Corpus, rows: np.ndarray, cue_of_form: np.ndarray, opening: int = OPENING) -> Signals:
    cue_of_form = np.where(np.arange(len(cue_of_form)) == QUESTION_END, QUESTION, cue_of_form).astype(np.uint8)
    starts, title_ends = corpus.starts[rows], corpus.title_ends[rows]
    opening_ends = np.minimum(title_ends + opening, corpus.starts[rows + 1])
    lead_ends = np.minimum(title_ends + LEAD, opening_ends)

    def counts(start: np.ndarray, end: np.ndarray) -> Signals:
        found = cue_of_form[corpus.tokens[spans(start, end - start)]]
        cells = group_of(end - start) * len(CUES) + found
        return dict(zip(CUES, np.bincount(cells, minlength=len(rows) * len(CUES)).reshape(-1, len(CUES)).T))

    title, lead, rest = counts(starts, title_ends), counts(title_ends, lead_ends), counts(lead_ends, opening_ends)
    text = {name: lead[name] + rest[name] for name in CUES}
    return {
        "share of figures": text["figure"] / (opening_ends - title_ends + LEAD / 4),
        "has text": lead_ends - title_ends > LEAD / 4,
        "title asks": title["question"] > 0,
        "title explains": title["explaining"] + title["column"] > 0,
        "title is chatty": title["article"] + title["present"] + title["personal"] > 0,
        "title looks ahead": title["future"] + title["possibility"] > 0,
        "title has an infinitive": title["infinitive"] > 0,
        "lead looks ahead": np.log1p(lead["future"]),
        "lead is in the past": np.log1p(lead["past"]),
        **{name: np.log1p(text[name]) for name in ("day", "attribution", "past", "present", "possibility")},
        "voice": np.log1p(text["personal"] + text["judging"] + text["question"]),
    }


def labelled_opinion(outlets: Sequence[str], urls: Sequence[str], language: str) -> np.ndarray:
    """Whether a folder of the address, or the outlet's name ("Herald - Opinion"), marks each story as opinion."""
    labels = "|".join(cues(__package__, language).get("opinion_labels", "opinion").split())
    in_name, in_address = (
        re.compile(rf"(^|[-–|:(/] ?)({labels})\b", re.IGNORECASE),
        re.compile(rf"/({labels})/", re.IGNORECASE),
    )
    marked = {outlet for outlet in set(outlets) if in_name.search(outlet)}
    return np.array([outlet in marked or bool(url and in_address.search(url)) for outlet, url in zip(outlets, urls)])
