"""A linear program over non-negative variables, built from arrays and solved by HiGHS."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from storygraph.errors import StorygraphError


class SolverFailed(StorygraphError):
    """The linear program behind minedge was not solved."""


class Program:
    def __init__(self, upper: np.ndarray) -> None:
        """`upper` bounds each variable."""
        self._upper, self._limits = upper, list[float]()
        self._entries: list[tuple[np.ndarray, ...]] = []

    def at_most(self, limit: float, *terms: tuple[ArrayLike, ArrayLike, ArrayLike]) -> None:
        """Add a family of constraints, numbered from 0. A term is (constraints, variables, coefficients)."""
        arrays = [np.broadcast_arrays(*term) for term in terms]
        self._entries += [(len(self._limits) + rows, variables, values) for rows, variables, values in arrays]
        self._limits += [limit] * (1 + max(rows.max(initial=0) for rows, _, _ in arrays))

    def maximise(self, gains: np.ndarray) -> np.ndarray:
        """The best value of each variable."""
        import highspy

        rows, variables, values = map(np.concatenate, zip(*self._entries))
        matrix = csr_array((values, (rows, variables)), (len(self._limits), len(gains)), float)
        # HiGHS fixes its number of threads at its first use in a process, and fails if another is asked for later.
        solver = highspy.Highs()
        solver.silent()
        solver.setOptionValue("presolve", "off")
        solver.addVars(len(gains), np.zeros(len(gains)), self._upper)
        solver.changeColsCost(len(gains), np.arange(len(gains), dtype=np.int32), -gains)
        bounds = np.full(len(self._limits), -np.inf), np.array(self._limits, float)
        solver.addRows(len(self._limits), *bounds, matrix.nnz, matrix.indptr, matrix.indices, matrix.data)
        solver.run()
        if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise SolverFailed(f"The chain could not be scored: HiGHS answered {solver.modelStatusToString(status)!r}.")
        return np.array(solver.getSolution().col_value)
