"""Fit timelines/weights.json, and score timelines with each archive or topic left out of the fit.

Usage: python benchmarks/fit_timelines.py CORPORA STORES [--write]

CORPORA holds NAME.jsonl.gz with NAME.key.json (storylines, each with a query and its moments), and timeline17.jsonl.gz
with timeline17.editors.json. Analysed stores are kept in the folder STORES; empty it after changing `detect`.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from keyed import fit_choice, fit_odds, stacked
from scipy.special import softmax
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from timeline_questions import Moment, Question, questions

from storygraph.model.fitted import Signals, Weights, log_odds
from storygraph.timelines.drawing import Drawing
from storygraph.timelines.model import Model

WEIGHTS = Path(__file__).parents[1] / "storygraph" / "timelines" / "weights.json"
ENTRIES = 12
ORDERS = 4  # in which each question's moments are told
MINOR = 0.4  # of a major moment
AROUND = 0.05  # what a story that only reacts to a moment is worth
BARE = 0.2  # and a report that is only a headline
SHRINKAGE = 0.4  # for each question
TURNING = [
    *("belonging", "central", "straight", "burst", "development it broke", "days late", "its news is retold"),
    *("acts", "hedges", "full headline", "follows up an entry", "its following is its own"),
]
FIRSTHAND = [
    *("its news is retold", "its lead is everyone's", "said before", "novelty", "full headline", "acts", "hedges"),
    *("follows up an entry", "its following is its own"),
]
DAY = ["recalled", "awaited", "best report", "no report"]  # of a subject
HARD = 0.5  # a story counts in fitting `firsthand` by this power of its odds of being chosen
UNFITTED = Model({"burst": 1, "its news is retold": 1}, {"bias": 9}, {}, {})

Choice = tuple[Signals, np.ndarray, float]  # some candidates, how much each deserves to be chosen, and its weight


def steps(question: Question, model: Model) -> Iterator[tuple[Drawing, Moment, list[Moment]]]:
    """Each moment as if it were next, the bigger ones told by their best reports; and the moments still to come."""
    rng = np.random.default_rng(0)
    for _ in range(ORDERS):
        drawing = question.drawing(model)
        moments = [moment for moment in question.moments if (moment.reports & drawing.unused).any()]
        moments.sort(key=lambda m: -np.log(np.count_nonzero(m.reports | m.around)) - m.major - rng.gumbel())
        for at, moment in enumerate(moments):
            if (moment.reports & drawing.unused).any():
                yield drawing, moment, moments[at + 1 :]
                drawing.tell(int(np.where(moment.reports, drawing.odds, -np.inf).argmax()))


def weight(moment: Moment) -> float:
    return (1 if moment.major else MINOR) / ORDERS


def some(signals: Signals, chosen: np.ndarray, names: list[str] | None = None) -> Signals:
    return {name: signals[name][chosen] for name in names or signals}


def turning_choices(question: Question) -> Iterator[Choice]:
    for drawing, moment, later in steps(question, UNFITTED):
        rivals = drawing.unused & (moment.reports | ~np.any([each.reports for each in later], axis=0))
        yield some(drawing.story_signals(), rivals, TURNING), moment.reports[rivals], weight(moment)


def fit_firsthand(keyed: list[Question], turning: Weights) -> Weights:
    """The next moment's reports, against what is around any moment. The two sides weigh the same."""
    examples = []
    for question in keyed:
        around = np.any([moment.around for moment in question.moments], axis=0)
        for drawing, moment, _ in steps(question, UNFITTED):
            for chosen, is_report in ((moment.reports, True), (around & ~moment.reports, False)):
                if (chosen & drawing.unused).any():
                    signals = some(drawing.story_signals(), chosen & drawing.unused)
                    shares = softmax(HARD * log_odds(turning, signals)) * weight(moment)
                    examples.append(signals | {"is report": np.full(len(shares), is_report), "weight": shares})
    signals = stacked(examples)
    is_report, weights, signals = signals["is report"], signals["weight"], {name: signals[name] for name in FIRSTHAND}
    return standardised(lambda scaled: fit_odds(scaled, is_report, weights, slack=0.1), signals)


def day_choices(question: Question, model: Model) -> Iterator[Choice]:
    days = question.blank.calendar.days
    if question.form == "editors":
        signals = some(question.drawing(model).day_signals(), question.blank.days)
        yield from ((signals, days[question.blank.days] == moment.day, 1) for moment in question.moments)
        return
    for drawing, moment, later in steps(question, model):
        rivals = drawing.days & ((days == moment.day) | ~np.isin(days, [each.day for each in later]))
        yield some(drawing.day_signals(), rivals, DAY), days[rivals] == moment.day, weight(moment)


def telling_choices(question: Question, model: Model) -> Iterator[Choice]:
    """Among a day's quotations: one of a moment's reports, and one that shares the key's or the editors' words."""
    drawing, calendar = question.drawing(model), question.blank.calendar
    for moment in question.moments:
        days = [moment.day] if question.form == "editors" else calendar.happened[moment.reports]
        for place in np.flatnonzero(np.isin(calendar.days, days)):
            if quotations := (telling := drawing.telling(place)).quotations:
                shared = np.array([overlap(" ".join(each.stems), moment.words) for each in quotations])
                if question.form == "editors":
                    worth = shared**5
                else:
                    worth = [moment.reports[q.story] * (not q.looks_back) * (1 if q.text else BARE) for q in quotations]
                    worth *= (0.1 + shared) ** 2
                yield telling.signals(), worth, 1


def overlap(sentence: str, reference: str) -> float:
    ours, theirs = (
        {w[:6] for w in re.findall(r"\w+", text.lower()) if w not in ENGLISH_STOP_WORDS}
        for text in (sentence, reference)
    )
    return len(ours & theirs) / max(len(ours), 8)


def standardised(fit: Callable[[Signals], Weights], signals: Signals) -> Weights:
    """Fit on signals of equal spread, so that all are shrunk alike, and give weights for them as they are."""
    spread = {name: float(np.std(values)) or 1 for name, values in signals.items()}
    weights = fit({name: values / spread[name] for name, values in signals.items()})
    return {name: round(weight / spread.get(name, 1), 2) for name, weight in weights.items()}


def conditional_logit(choices: list[Choice], shrinkage: float = 0) -> Weights:
    """Without `shrinkage`, only as much as keeps a signal that seldom varies from a wild weight."""
    signals, worths, weights = zip(*choices)
    choice = np.repeat(np.arange(len(choices)), [len(worth) for worth in worths])
    fit = partial(fit_choice, choice=choice, worth=np.concatenate(worths), weight=np.array(weights))
    if not shrinkage:
        return fit(stacked(list(signals)), shrink=1)
    return standardised(partial(fit, shrink=shrinkage), stacked(list(signals)))


def fit_subjects(keyed: list[Question]) -> dict[str, Weights]:
    turning = conditional_logit([choice for q in keyed for choice in turning_choices(q)], SHRINKAGE * len(keyed))
    weights = {"turning": turning, "firsthand": fit_firsthand(keyed, turning)}
    return weights | fit_scope("a subject", keyed, weights)


def fit_scope(scope: str, asked: list[Question], weights: dict[str, Weights]) -> dict[str, Weights]:
    """Which day to take, and how to tell it, given the weights of stories."""
    model = Model(weights["turning"], weights["firsthand"], {}, {})
    days = [choice for q in asked for choice in day_choices(q, model)]
    tellings = [choice for q in asked if q.form != "one end" for choice in telling_choices(q, model)]
    return {f"day of {scope}": conditional_logit(days), f"telling of {scope}": conditional_logit(tellings)}


def scores(question: Question, weights: dict[str, Weights]) -> dict[str, list[float]]:
    moments = question.moments
    if question.form == "editors":
        lines = question.drawing(Model.fitted(question.blank.calendar, weights)).draw(len(moments))
        ours = {line.day: line.quotation.text for line in lines}
        agreed = [overlap(ours[m.day], m.words) for m in moments if m.day in ours]
        return {"dates": [2 * len(agreed) / (len(lines) + len(moments))], "words": [mean(agreed or [0])]}
    chosen = [line.quotation.story for line in question.drawing(Model.fitted(None, weights)).draw(ENTRIES)]
    return {
        question.form: [(m.reports | m.around)[chosen].any() for m in moments if m.major],
        "straight": [m.reports[s] for m in moments for s in chosen if m.reports[s] or m.around[s]],
        "entries": [len(chosen)],
    }


def report(asked: list[Question], weights: dict[str, dict[str, Weights]]) -> None:
    """`weights` has those to use for each archive."""
    pooled: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for q in asked:
        for figure, values in scores(q, weights[q.archive]).items():
            pooled["Timeline17" if q.form == "editors" else q.archive][figure] += values
    for row, figures in pooled.items():
        print(f"{row:16}", *(f"{figure} {np.mean(values):.3f}" for figure, values in figures.items()))


def main() -> None:
    asked = list(questions(Path(sys.argv[1]), Path(sys.argv[2])))
    keyed, wholes = [q for q in asked if q.form != "editors"], [q for q in asked if q.form == "editors"]
    print("As they are")
    report(asked, dict.fromkeys((q.archive for q in asked), json.loads(WEIGHTS.read_text())))
    fitted = fit_subjects(keyed)
    fitted |= fit_scope("an archive", wholes, fitted)
    if "--write" in sys.argv:
        WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
    print("Fitted on all")
    report(asked, {q.archive: fitted for q in asked})
    left_out = {}
    for name in {q.archive for q in keyed}:
        left_out[name] = fitted | fit_subjects([q for q in keyed if q.archive != name])
    for name in {q.archive for q in wholes}:
        left_out[name] = fitted | fit_scope("an archive", [q for q in wholes if q.archive != name], fitted)
    print("Fitted on the others")
    report(asked, left_out)


if __name__ == "__main__":
    main()
