"""The peer of pipeline.py: plain LGT from scikit-learn, tomotopy and sparse_dot_topn. It stores nothing.

Usage: python benchmarks/assembled_lgt.py STORIES.jsonl
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import Stemmer
import tomotopy
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sparse_dot_topn import sp_matmul_topn

TOPICS, SWEEPS, STEP = 100, 200, 1000

split, stemmer = CountVectorizer(stop_words="english").build_analyzer(), Stemmer.Stemmer("english")
with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    texts = [stemmer.stemWords(split(row["title"] + " " + row["text"])) or ["-"] for row in map(json.loads, lines)]

lda = tomotopy.LDAModel(k=TOPICS, alpha=50 / TOPICS, eta=0.01, seed=0)
lda.optim_interval = 0
for text in texts:
    lda.add_doc(text)
lda.train(SWEEPS, workers=os.cpu_count())
phi = np.column_stack([lda.get_topic_word_dist(topic) for topic in range(TOPICS)])

matrix = CountVectorizer(analyzer=iter, vocabulary=list(lda.used_vocabs), dtype=np.float32).transform(texts)
idf = np.log((len(texts) + 1) / (matrix.getnnz(axis=0) + 0.5))
for document, start, end in zip(lda.docs, matrix.indptr, matrix.indptr[1:]):
    terms = matrix.indices[start:end]
    weights = np.log1p(matrix.data[start:end]) * idf[terms] * (phi[terms] @ document.get_topic_dist())
    matrix.data[start:end] = np.sqrt(weights / weights.sum())

closest = np.zeros(len(texts))
for start in range(0, len(texts), STEP):
    batch = matrix[start : start + STEP]
    parts = [sparse.tril(batch @ batch.T, k=-1)]
    if start:
        parts.append(sp_matmul_topn(batch, matrix[:start].T.tocsr(), top_n=1, n_threads=os.cpu_count()))
    closest[start : start + STEP] = sparse.hstack(parts).max(axis=1).toarray().ravel()
print(f"Mean novelty: {1 - closest.mean():.3f}")
