"""Detection cost, the DET curve and B-cubed against true labels. Every array is in story order."""

from dataclasses import dataclass

import numpy as np

from storygraph.model.pairs import paired
from storygraph.model.sets import unique

# Eqs. 22 and 23 with the usual TDT costs: 1 for a miss, 0.1 for a false alarm, and 2% of stories new.
FALSE_ALARM_WEIGHT = 0.1 * 0.98 / (1.0 * 0.02)


@dataclass(frozen=True)
class Errors:
    """How a detector does at one threshold."""

    threshold: float  # the novelty above which a story is new
    miss: float  # the share of first stories called old
    false_alarm: float  # the share of old stories called first
    cost: float  # 0 is perfect; calling every story old costs 1

    @classmethod
    def at(cls, threshold: float, miss: float, false_alarm: float) -> "Errors":
        return cls(float(threshold), float(miss), float(false_alarm), float(miss + FALSE_ALARM_WEIGHT * false_alarm))


@dataclass(frozen=True)
class BCubed:
    precision: float  # of the stories found with a story, the share that belong with it, on average
    recall: float  # of the stories that belong with a story, the share found with it
    f1: float


@dataclass(frozen=True)
class Evaluation:
    """One scheme's findings, scored on the labelled stories."""

    scheme: str
    stories: int
    labelled_events: int
    found_events: int
    in_use: Errors  # of the stories actually marked first
    best: Errors  # at the threshold that would cost least
    b_cubed: BCubed
    curve: list[Errors]  # from calling no story new to missing none


def evaluate(
    scheme: str, threshold: float, novelty: np.ndarray, first: np.ndarray, event: np.ndarray, labels: np.ndarray
) -> Evaluation:
    """At least two stories must share a label, or there could be no false alarm."""
    truth = first_stories(labels)
    curve = det_curve(novelty, truth)
    return Evaluation(
        scheme=scheme,
        stories=len(labels),
        labelled_events=int(truth.sum()),
        found_events=len(unique(event)),
        in_use=Errors.at(threshold, np.mean(~first[truth]), np.mean(first[~truth])),
        best=min(curve, key=lambda errors: errors.cost),
        b_cubed=b_cubed(event, labels),
        curve=curve,
    )


def first_stories(labels: np.ndarray) -> np.ndarray:
    """Whether each story is the earliest with its label."""
    first = np.zeros(len(labels), bool)
    first[np.unique(labels, return_index=True)[1]] = True
    return first


def det_curve(novelty: np.ndarray, truth: np.ndarray) -> list[Errors]:
    """The errors on either side of each true first story's novelty. Between those, only false alarms change."""
    levels, level = np.unique(novelty.astype(float), return_inverse=True)
    firsts, olds = np.bincount(level[truth], minlength=len(levels)), np.bincount(level[~truth], minlength=len(levels))
    # Cut c calls the lowest c levels old.
    miss, false_alarm = np.append(0, firsts.cumsum()) / firsts.sum(), 1 - np.append(0, olds.cumsum()) / olds.sum()
    thresholds = np.concatenate([[0], (levels[1:] + levels[:-1]) / 2, [1]])
    steps = np.flatnonzero(firsts)
    cuts = unique(np.concatenate([steps, steps + 1, [len(levels)]]))[::-1]
    return [Errors.at(thresholds[cut], miss[cut], false_alarm[cut]) for cut in cuts]


def b_cubed(found: np.ndarray, labels: np.ndarray) -> BCubed:
    found, labels = (np.unique(grouping, return_inverse=True)[1] for grouping in (found, labels))
    both = np.unique(paired(found, labels), return_inverse=True)[1]
    shared, found_size, true_size = (np.bincount(grouping)[grouping] for grouping in (both, found, labels))
    precision, recall = float(np.mean(shared / found_size)), float(np.mean(shared / true_size))
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))
