"""Fit the weights for kinds, developments and `broke`, and measure them with each archive left out.

Usage: python benchmarks/fit_developments.py CORPORA [--stores FOLDER] [--write]

Reports and previews are those of the model-labelled keys (see keyed.py). Opinion is what publishers file as such,
and routine is Reuters-21578's earnings tables. Run fit_naming.py afterwards, on fresh stores.
"""

from collections import Counter, defaultdict

import numpy as np
from keyed import Archive, archives, arguments, fit_choice, fit_odds, save_weights, stacked

from storygraph import developments
from storygraph.developments import grouping, kinds, leading, retelling
from storygraph.developments.telling import Telling
from storygraph.model.fitted import Signals, fitted_weights
from storygraph.model.kind import Kind

WEIGHTS = fitted_weights(developments.__name__)  # the product's own, so that changing it takes effect
# Each kind's signals, and how common it is taken to be beside reports.
KINDS = {
    "opinion": (
        [
            "has text",
            "title asks",
            "title explains",
            "title is chatty",
            "day",
            "attribution",
            "lead is in the past",
            "present",
            "voice",
        ],
        0.2,
    ),
    "preview": (
        [
            "has text",
            "title asks",
            "title looks ahead",
            "title has an infinitive",
            "lead looks ahead",
            "past",
            "present",
            "possibility",
        ],
        0.25,
    ),
    "routine": (["share of figures"], 0.1),
}


class Labelled:
    """An archive as one window, with its labels by row."""

    def __init__(self, archive: Archive) -> None:
        self.name, self.window = archive.name, archive.snapshot.window(archive.snapshot.all_stories(), tokens=True)
        corpus, by_id = self.window.corpus, {story["id"]: story for story in archive.stories}
        stories, self.rows = [by_id[i] for i in corpus.ids], np.arange(len(corpus))
        self.cues = kinds.form_cues(corpus.forms[:], "english")
        row_of = {story: row for row, story in enumerate(corpus.ids)}
        self.moments = [
            {field: np.array([row_of[i] for i in moment[field]], int) for field in ("reports", "around")}
            for moment in archive.moments
        ]
        is_prose = np.array([" said" in story["text"][:200] for story in stories])
        is_earnings = np.array([story.get("subject") == "earn" and " vs " in story["text"][:200] for story in stories])
        self.examples = {
            "report": self.window.rows_of(archive.numbers("reports")),
            "preview": self.window.rows_of(archive.numbers("previews")),
            "opinion": np.flatnonzero(
                kinds.labelled_opinion(corpus.outlets, [s.get("url") for s in stories], "english")
            ),
            "routine": np.flatnonzero(is_earnings & ~is_prose),
            "prose": np.flatnonzero(is_prose),
        }

    def signals(self, label: str, with_bare_titles: bool) -> Signals:
        rows, corpus = self.examples[label], self.window.corpus
        bare = [kinds.kind_signals(corpus, rows[::2], self.cues, opening=0)] * with_bare_titles
        return stacked([kinds.kind_signals(corpus, rows, self.cues), *bare])

    def classify(self) -> None:
        analysis = self.window.analysis
        analysis.kind, analysis.straightness = kinds.classify(self.window.corpus, self.rows, self.cues, "english")


class Told:
    """The events that hold an archive's moments, with its labels by place."""

    def __init__(self, archive: Labelled) -> None:
        corpus, analysis = archive.window.corpus, archive.window.analysis
        self.rows = np.flatnonzero(np.isin(analysis.event, analysis.event[archive.examples["report"]]))
        self.telling = telling = Telling(corpus, analysis, self.rows)
        self.pairs = retelling.recent_pairs(telling)
        reported, around = np.full((2, len(corpus)), -1)
        is_first, breaks_event = np.zeros((2, len(corpus)), bool)
        for number, moment in enumerate(archive.moments):
            reports, times = moment["reports"], corpus.times[moment["reports"]]
            reported[reports], around[moment["around"]] = number, number
            is_first[reports[times <= times.min() + 3600]] = True
        for event, rows in first_day_reports(archive).items():
            breaks_event[[row for row in rows if analysis.event[row] == event]] = True
        self.reported, self.around = reported[telling.rows], around[telling.rows]
        self.is_first, self.breaks_event = is_first[telling.rows], breaks_event[telling.rows]

    def pair_labels(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each pair reports one moment, and its weight. Reaction to a moment could count either way."""
        later, earlier = self.pairs.later, self.pairs.earlier
        known = self.telling.is_report[later] & self.telling.is_report[earlier]
        known &= (self.reported[later] >= 0) | (self.reported[earlier] >= 0)
        for one, other in ((later, earlier), (earlier, later)):
            known &= (self.around[one] < 0) | (self.around[one] != self.reported[other])
        return self.reported[later] == self.reported[earlier], known / np.sqrt(np.diff(self.pairs.ends)[later])

    def options(self, model: str) -> tuple[Signals, np.ndarray, np.ndarray]:
        """For each story that the model may choose: its signals, its choice's number, and whether it is right."""
        telling, choice, allowed = self.telling, self.telling.event, self.telling.is_report
        if model == "reporter":
            choice = grouping.groups(telling)[0]
            signals, is_right = leading.reporter_signals(telling, choice), self.is_first
        elif model == "broke":
            reporter = grouping.reporters(telling)
            signals, is_right = leading.broke_signals(telling, reporter), self.breaks_event
            allowed = reporter == np.arange(len(telling))
        else:
            breaker = grouping.breakers(telling, grouping.reporters(telling))
            signals, is_right = leading.headline_signals(telling, breaker), self.reported >= 0
        return {name: values[allowed] for name, values in signals.items()}, choice[allowed], is_right[allowed]


def first_day_reports(archive: Labelled) -> dict[int, list[int]]:
    """For each event that holds most of a moment's several reports: the rows that `broke` may rightly be."""
    days, found = archive.window.corpus.times // 86400, defaultdict(list)
    for reports in (moment["reports"] for moment in archive.moments if len(moment["reports"]) > 1):
        event = Counter(archive.window.analysis.event[reports].tolist()).most_common(1)[0][0]
        found[event] += reports[days[reports] == days[reports].min()].tolist()
    return found


def fit_kinds(labelled: list[Labelled]) -> None:
    """A kind that these archives have no examples of keeps its weights."""
    for kind, (names, prior) in KINDS.items():
        has_titles = kind != "routine"
        examples = stacked([archive.signals(kind, has_titles) for archive in labelled])
        others = stacked([archive.signals("report" if has_titles else "prose", has_titles) for archive in labelled])
        if count := len(examples[names[0]]):
            both = stacked([{name: part[name] for name in names} for part in (examples, others)])
            is_example = np.arange(len(both[names[0]])) < count
            weight = np.where(is_example, prior * np.count_nonzero(~is_example) / count, 1)
            WEIGHTS[kind] = fit_odds(both, is_example, weight, slack=3 if has_titles else 1000)


def fit_grouping(told: list[Told]) -> None:
    """Each model is fitted on what those before it give."""
    signals = stacked([retelling.retelling_signals(t.telling, t.pairs) for t in told])
    WEIGHTS["retelling"] = fit_odds(signals, *map(np.concatenate, zip(*(t.pair_labels() for t in told))))
    for model in ("reporter", "broke", "headline"):
        signals, choices, is_right = zip(*(t.options(model) for t in told))
        choice = np.concatenate([each * len(told) + number for number, each in enumerate(choices)])
        WEIGHTS[model] = fit_choice(stacked(list(signals)), choice, np.concatenate(is_right))


def measure(archive: Labelled, fitted_on: str) -> None:
    corpus, analysis, reports = archive.window.corpus, archive.window.analysis, [m["reports"] for m in archive.moments]
    found = grouping.find_developments(corpus, analysis, Told(archive).rows)
    broke = dict(zip(analysis.event.tolist(), found.broke.tolist()))
    figures = {
        f"{kind.label} recall": np.mean(analysis.kind[rows] == kind)
        for kind in Kind
        if len(rows := archive.examples[kind.label])
    }
    figures["told by own report"] = np.mean([np.isin(found.development[rows], rows).mean() for rows in reports])
    figures["developments a moment"] = np.mean([len(set(found.development[rows])) for rows in reports])
    figures["broke"] = np.mean([broke[event] in rows for event, rows in first_day_reports(archive).items()])
    print(f"{archive.name}, fitted on {fitted_on}:", ", ".join(f"{name} {v:.2f}" for name, v in figures.items()))


def fit(training: list[Labelled], every: list[Labelled]) -> None:
    fit_kinds(training)
    for archive in every:
        archive.classify()
    fit_grouping(list(map(Told, training)))


def main() -> None:
    options = arguments(__doc__)
    with archives(options.corpora, options.stores) as found:
        labelled = list(map(Labelled, found))
        fit(labelled, labelled)
        if options.write:
            save_weights(developments)
        for archive in labelled:
            measure(archive, "all")
        fitted_on_all = dict(WEIGHTS)
        for archive in labelled:
            WEIGHTS.update(fitted_on_all)
            fit([other for other in labelled if other is not archive], labelled)
            measure(archive, "the others")


if __name__ == "__main__":
    main()
