"""Corpora for Alceste and IRaMuTeQ: each text follows a line such as `**** *source_crier *date_2024-03-04`."""

import re
from typing import IO

from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    _, *parts = re.split(r"(?m)^[ \t]*(?:\*{4}|\d{4})((?: +\*\S+)+|(?<=\*))[ \t]*$", decoded(stream, options))
    for number, (heading, text) in enumerate(zip(parts[::2], parts[1::2]), 1):
        variables = dict(variable[1:].partition("_")[::2] for variable in heading.split())
        yield f"text {number}", {"source": variables.pop("journal", None), **variables, "text": text}
