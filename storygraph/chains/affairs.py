"""The affair that each end of a chain is part of, and how far other stories belong to it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.scales import nearness
from storygraph.model.vectors import highest

NEAREST = 20  # stories that fill out an end into its affair
KIN = 0.1  # the least cosine of such a story: in a small store, most of the nearest are unrelated


@dataclass(frozen=True)
class Affair:
    """A story blended with those most like it, which brings out its subject and drowns its incidental words."""

    vector: np.ndarray  # over the window's terms, of unit length
    shares: np.ndarray  # by row: each story's part in the blend
    affinity: np.ndarray  # by row: the cosine with it, less the story's own part, since none vouches for itself

    @classmethod
    def of(cls, end: int, vectors: csr_array, days: np.ndarray, originals: np.ndarray) -> "Affair":
        """`vectors` are unit rows, and only the rows marked as `originals` join the blend."""
        others = originals & (np.arange(len(days)) != end)
        timely = (1 + nearness(days - days[end])) / 2
        affinity = vectors @ vectors[[end]].toarray()[0]
        for _ in range(2):  # the first blend finds better neighbours than the story alone did
            likeness = affinity * timely * others * (affinity > KIN)
            nearest, shares = highest(likeness, NEAREST), np.zeros(len(days))
            shares[nearest] = likeness[nearest] ** 2
            shares[end] = 2 * shares.max(initial=KIN**2)  # or a one-off would drown among stories of the same town
            blend = shares @ vectors
            length = np.sqrt(blend @ blend) or 1
            affinity = np.maximum(vectors @ blend - shares * others, 0) / length
        return cls(blend / length, shares / shares.sum(), affinity)
