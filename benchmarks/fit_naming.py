"""Fit the weights by which words name a development, and measure them with each archive left out.

Usage: python benchmarks/fit_naming.py CORPORA [--stores FOLDER] [--write]

named    the story that the words give reports the moment, or comments on it
report   ... it reports it
offered  that story, or one of the next two, is named
absent   words for something that the archive does not report are refused
doubted  the share of right answers, and of wrong ones, that are called doubtful
"""

import numpy as np
from keyed import Archive, archives, arguments, fit_choice, fit_odds, save_weights, stacked

from storygraph import developments
from storygraph.developments.periods import Period, split_period
from storygraph.model.fitted import fitted_weights, log_odds
from storygraph.workspace.finding.candidates import evidence, ranked
from storygraph.workspace.finding.naming import offered

WEIGHTS = fitted_weights(developments.__name__)  # the product's own, so that changing it takes effect
REPORTED = ["words in its stories", "a name is missing", "action is done", "decisive act is buried"]
NOT_MEANT = ["action is done", "decisive act is buried"]  # they add nothing to the ranking
COMMENT = 0.25  # what naming a comment on the moment is worth, beside naming a report
ABSENT, TOO_EARLY = 0.42, 0.05  # how common each sort of unreported thing is taken to be, beside reported ones


class Questions:
    def __init__(self, archive: Archive) -> None:
        self.archive, snapshot = archive, archive.snapshot
        self.asked = [
            (moment, evidence(snapshot, *split_period(moment[key], "english")))
            for moment in archive.moments
            for key in ("what", "also")
        ]
        self.absent = [evidence(snapshot, words) for words in archive.absent]
        # Keys have few absent things, so each moment is also asked for in the archive as it was a week before.
        before = [Period(np.datetime64("1900-01-01"), np.datetime64(m["date"]) - 7, False) for m in archive.moments]
        self.too_early = [evidence(snapshot, m["what"], period) for m, period in zip(archive.moments, before)]

    def worth(self, moment: dict, numbers: np.ndarray) -> np.ndarray:
        ids = self.archive.snapshot.ids(numbers)
        return np.maximum(np.isin(ids, moment["reports"]), COMMENT * np.isin(ids, moment["around"]))


def fit(training: list[Questions]) -> None:
    asked = [(found.signals, q.worth(moment, found.numbers)) for q in training for moment, found in q.asked if found]
    signals = {name: values for name, values in stacked([each for each, _ in asked]).items() if name not in NOT_MEANT}
    choice = np.repeat(np.arange(len(asked)), [len(worth) for _, worth in asked])
    WEIGHTS["meant"] = fit_choice(signals, choice, np.concatenate([worth for _, worth in asked]), shrink=0.05)

    def of_best(each: dict) -> dict:
        return {name: each[name][[log_odds(WEIGHTS["meant"], each).argmax()]] for name in REPORTED}

    right = [of_best(each) for each, worth in asked if worth[log_odds(WEIGHTS["meant"], each).argmax()]]
    absent = [of_best(found.signals) for q in training for found in q.absent if found]
    early = [of_best(found.signals) for q in training for found in q.too_early if found]
    sizes = [len(right), len(absent), len(early)]
    weight = np.repeat(np.array([1, ABSENT, TOO_EARLY]) * len(right) / sizes, sizes)
    is_right = np.arange(len(weight)) < len(right)
    WEIGHTS["reported"] = fit_odds(stacked(right + absent + early), is_right, weight, slack=3)


def measure(questions: Questions, fitted_on: str) -> None:
    snapshot = questions.archive.snapshot
    answers = [(moment, ranked(snapshot, found)) for moment, found in questions.asked]
    answers = [
        (questions.worth(moment, offered(snapshot, found, 3)), found) for moment, found in answers if found.is_reported
    ]
    first, doubted = np.array([worth[0] for worth, _ in answers]), np.array([found.is_doubtful for _, found in answers])
    counts = {"named": np.sum(first > 0), "report": np.sum(first == 1), "offered": sum(w.any() for w, _ in answers)}
    figures = {name: count / len(questions.asked) for name, count in counts.items()}
    figures["absent"] = np.mean([not ranked(snapshot, found).is_reported for found in questions.absent])
    figures |= {"refused": 1 - len(answers) / len(questions.asked)}
    figures |= {"right doubted": doubted[first > 0].mean(), "wrong doubted": doubted[first == 0].mean()}
    print(f"{questions.archive.name}, fitted on {fitted_on}:", ", ".join(f"{k} {v:.2f}" for k, v in figures.items()))


def main() -> None:
    options = arguments(__doc__)
    with archives(options.corpora, options.stores) as found:
        every = list(map(Questions, found))
        fit(every)
        if options.write:
            save_weights(developments)
        for questions in every:
            measure(questions, "all")
        for questions in every:
            fit([other for other in every if other is not questions])
            measure(questions, "the others")


if __name__ == "__main__":
    main()
