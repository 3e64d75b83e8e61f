"""Tell reports from previews, opinion and routine notices, by the style of a story's title and opening."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import spans
from storygraph.model.corpus import Corpus, Shape
from storygraph.model.fitted import Signals, Weights, cues, fitted_weights, log_odds
from storygraph.model.kind import Kind

LEAD, OPENING = 40, 160  # tokens of the text: about a sentence, and about five
CLASSES = [
    *("plain", "figure", "question", "past", "day", "attribution", "future", "possibility", "infinitive"),
    *("explaining", "column", "personal", "judging", "present", "article"),
]
LABELLED = 10.0  # log-odds added where the publisher itself calls a story opinion


class Kinds(NamedTuple):
    kind: np.ndarray  # uint8 Kind
    straightness: np.ndarray  # float32 chance that the story is a report


def classify(corpus: Corpus, rows: np.ndarray, language: str = "english", urls: Sequence[str] = ()) -> Kinds:
    """The kind of each of these rows, which share a language. `urls`, if given, has one for each of them."""
    odds = kind_odds(fitted_weights(__package__), kind_signals(corpus, rows, language))
    if not cues(__package__, language):  # then only figures tell anything
        odds[:, [Kind.PREVIEW, Kind.OPINION]] = -LABELLED / 2
    odds[:, Kind.OPINION] += LABELLED * labelled_opinion([corpus.outlets[row] for row in rows.tolist()], urls, language)
    return Kinds(odds.argmax(axis=1).astype(np.uint8), (1 / np.exp(odds.clip(max=30)).sum(axis=1)).astype(np.float32))


def kind_odds(weights: dict[str, Weights], signals: Signals) -> np.ndarray:
    """Stories x kinds: the log-odds of each kind against a report."""
    others = [log_odds(weights[kind.label], signals) for kind in Kind if kind != Kind.REPORT]
    return np.column_stack([np.zeros(len(others[0])), *others])


def kind_signals(corpus: Corpus, rows: np.ndarray, language: str) -> Signals:
    classes = _form_classes(corpus, language)
    starts, title_ends, ends = corpus.starts[rows], corpus.title_ends[rows], corpus.starts[rows + 1]
    lead_ends, opening_ends = np.minimum(title_ends + LEAD, ends), np.minimum(title_ends + OPENING, ends)

    def counts(start: np.ndarray, end: np.ndarray) -> Signals:
        found = classes[corpus.tokens[spans(start, end - start)]]
        cells = np.repeat(np.arange(len(rows)) * len(CLASSES), end - start) + found
        return dict(zip(CLASSES, np.bincount(cells, minlength=len(rows) * len(CLASSES)).reshape(-1, len(CLASSES)).T))

    title, lead, rest = counts(starts, title_ends), counts(title_ends, lead_ends), counts(lead_ends, opening_ends)
    opening = {name: lead[name] + rest[name] for name in CLASSES}
    return {
        "share of figures": opening["figure"] / (opening_ends - title_ends + LEAD / 4),
        "has text": lead_ends - title_ends > LEAD / 4,
        "title asks": title["question"] > 0,
        "title explains": title["explaining"] + title["column"] > 0,
        "title is a phrase": title["article"] + title["present"] + title["personal"] > 0,
        "title looks ahead": title["future"] + title["possibility"] > 0,
        "title has an infinitive": title["infinitive"] > 0,
        "lead looks ahead": np.log1p(lead["future"]),
        "lead is in the past": np.log1p(lead["past"]),
        **{name: np.log1p(opening[name]) for name in ("day", "attribution", "past", "present", "possibility")},
        "voice": np.log1p(opening["personal"] + opening["judging"] + opening["question"]),
    }


def labelled_opinion(outlets: Sequence[str], urls: Sequence[str], language: str) -> np.ndarray:
    """Whether a folder of the address, or a word of the outlet's name, marks each story as opinion."""
    labels = "|".join(cues(__package__, language).get("labels", {}).get("opinion", "opinion").split())
    in_name, in_address = re.compile(rf"\b({labels})\b", re.IGNORECASE), re.compile(rf"/({labels})[/.]", re.IGNORECASE)
    marked = {outlet for outlet in set(outlets) if in_name.search(outlet)}
    found = np.array([outlet in marked for outlet in outlets], bool)
    found[[at for at, url in enumerate(urls) if url and in_address.search(url)]] = True
    return found


def _form_classes(corpus: Corpus, language: str) -> np.ndarray:
    known = cues(__package__, language)
    class_of = {word: CLASSES.index(name) for name, words in known.get("classes", {}).items() for word in words.split()}
    class_of["?"] = CLASSES.index("question")
    endings, past = tuple(known.get("forms", {}).get("past", ())), CLASSES.index("past")
    found = [class_of.get(form.lower()) or past * form.endswith(endings) for form in corpus.forms]
    return np.where(corpus.form_shapes == Shape.NUMBER, CLASSES.index("figure"), found).astype(np.uint8)
