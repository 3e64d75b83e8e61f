"""The concept lattice, with cover edges and each story's concepts, beside pyfim finding the closed sets alone.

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
from common import corpus_of, rows, seconds
from scipy.sparse import block_diag, csr_array

from storygraph.chains.lattice import build_lattice, default_support, key_terms
from storygraph.text.counting import count_terms


def compare(name: str, terms: csr_array) -> None:
    support = default_support(terms.shape[0])
    baskets = [basket.tolist() for basket in np.split(terms.indices, terms.indptr[1:-1])]

    peers = [partial(miner, baskets, target="c", supp=-support) for miner in (fim.eclat, fim.fpgrowth)]
    lattice, closed = build_lattice(terms, support), peers[0]()
    ours, eclat, fpgrowth = (seconds(run, repeats=3) for run in (partial(build_lattice, terms, support), *peers))
    print(
        f"{name:14}{terms.shape[0]:>9,}{support:>8}{len(lattice.support):>10,}{len(closed):>10,}"
        f"{lattice.parents.nnz:>10,}{ours:>8.3f}{eclat:>8.3f}{fpgrowth:>9.3f}{ours / min(eclat, fpgrowth):>7.2f}"
    )


def main() -> None:
    print(f"{'':14}  stories support  concepts   pyfim's    covers    ours   eclat fpgrowth  ratio")
    for path in map(Path, sys.argv[1:]):
        corpus, name = corpus_of(rows(path)), path.name.split(".")[0]
        counts, _ = count_terms(corpus, np.arange(len(corpus)), causal=False)
        df = np.bincount(counts.indices, minlength=counts.shape[1])
        terms = key_terms(counts, df, len(corpus), corpus.is_word)[corpus.copy_of < 0]
        compare(name, terms)
        compare(f"{name} x10", csr_array(block_diag([terms] * 10, "csr")))


if __name__ == "__main__":
    main()
