"""Parquet."""

from typing import IO

from arro3.io import read_parquet

from storygraph.errors import InputError
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows, as_row


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    number = 0
    try:
        for batch in read_parquet(stream):
            # Pictures and other binary columns are no metadata.
            kinds = zip(batch.schema.names, batch.schema.types)
            kept = [column for column, kind in kinds if "Binary" not in str(kind) or column in ("title", "text")]
            for cells in zip(*(batch[column].to_pylist() for column in kept)):
                number += 1
                yield f"row {number}", as_row(dict(zip(kept, cells)))
    except Exception as fault:  # the library raises plain exceptions
        raise InputError(f"{name} cannot be read as Parquet: {fault}") from None
