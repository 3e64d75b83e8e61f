"""The weights that a timeline is drawn with."""

from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import Weights, fitted_weights
from storygraph.timelines.days import Calendar

SOME_RECALLED = 6  # days, with which an archive's own weights count half
SAME_DAY, SAME_DAY_OF_AN_ARCHIVE = 1.0, 4.0  # log odds lost by a day with an entry. A history has one entry a day


class Model(NamedTuple):
    turning: Weights  # that a story reports the next turning point,
    firsthand: Weights  # and that it is a report and not a reaction
    day: Weights
    telling: Weights  # of a day's quotations
    same_day: float = SAME_DAY
    wariness: float = 0  # of hedges and follow-ups. It is 0 in fitting, or the weights would make up for it

    @classmethod
    def fitted(cls, archive: Calendar | None = None, weights: dict[str, Weights] | None = None) -> "Model":
        """For a subject, whose stories recall other matters too. Or for a whole archive, where all that is recalled is
        part of its history, and is the better guide the more days there are of it.

        An archive's weights are fitted on stories without headlines. Where stories have them, a report is known to be
        about its lead, so it is quoted as a subject's is, and counts for more against what is recalled.
        """
        fitted, of_days, of_tellings = weights or fitted_weights(__package__), 0.0, 0.0
        if archive:
            recalled = np.count_nonzero(archive.day_signals["recalled"][archive.between(None, None)])
            trust = recalled**2 / (recalled**2 + SOME_RECALLED**2)
            untitled = sum(not story.title for story in archive.stories) / max(len(archive.stories), 1)
            of_days, of_tellings = trust * (1 + untitled) / 2, trust * untitled

        def blended(part: str, share: float) -> Weights:
            subject, whole = fitted[f"{part} of a subject"], fitted[f"{part} of an archive"]
            return {name: (1 - share) * subject.get(name, 0) + share * whole[name] for name in whole}

        same_day = (1 - of_days) * SAME_DAY + of_days * SAME_DAY_OF_AN_ARCHIVE
        day, telling = blended("day", of_days), blended("telling", of_tellings)
        return cls(fitted["turning"], fitted["firsthand"], day, telling, same_day, wariness=1 - of_tellings)
