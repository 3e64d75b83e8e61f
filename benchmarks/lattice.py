"""The concept lattice, with cover edges and each development's concepts, beside pyfim finding the closed sets alone.

Usage: python benchmarks/lattice.py CORPUS.jsonl.gz...
Needs: pyfim

Both get the same key terms and support, on one thread. Turning the key terms into pyfim's lists is not timed. The
ratio is to the quicker of pyfim's two miners. The larger rows repeat the corpus, each time with its own vocabulary.
"""

import sys
from functools import partial
from pathlib import Path

import fim
import numpy as np
from common import ingested, rows, seconds
from scipy.sparse import block_diag, csr_array

from storygraph.chains.lattice import LEAST_SUPPORT, lattice_around
from storygraph.store.layout.concepts import IN_LATTICE


def compare(name: str, terms: csr_array) -> None:
    baskets = [basket.tolist() for basket in np.split(terms.indices, terms.indptr[1:-1])]
    mine = partial(lattice_around, terms, terms.shape[0])
    peers = [partial(miner, baskets, target="c", supp=-LEAST_SUPPORT) for miner in (fim.eclat, fim.fpgrowth)]
    lattice, closed = mine(), peers[0]()
    ours, eclat, fpgrowth = (seconds(run, repeats=3) for run in (mine, *peers))
    print(
        f"{name:14}{terms.shape[0]:>9,}{len(lattice.support):>10,}{len(closed):>10,}"
        f"{lattice.parents.nnz:>10,}{ours:>8.3f}{eclat:>8.3f}{fpgrowth:>9.3f}{ours / min(eclat, fpgrowth):>7.2f}"
    )


def main() -> None:
    print(f"{'':14}  objects  concepts   pyfim's    covers    ours   eclat fpgrowth  ratio")
    for path in map(Path, sys.argv[1:]):
        with ingested(rows(path)) as graph:
            graph.detect()
            with graph.reading() as snapshot:
                terms = snapshot.window(np.flatnonzero(snapshot[IN_LATTICE].all())).analysis.key_terms
        name = path.name.split(".")[0]
        compare(name, terms)
        compare(f"{name} x10", csr_array(block_diag([terms] * 10, "csr")))


if __name__ == "__main__":
    main()
