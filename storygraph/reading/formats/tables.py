"""Grids of cells to rows, for delimited files and workbooks alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any

from storygraph.reading.fields import layout_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Nothing, Rows

Line = tuple[int | str, Sequence[Any] | ValueError]

HEADER_WITHIN = 30  # rows; exports put a title, the query or blank lines above the header
_NO_HEADLINE = re.compile(r"(?i)(grand |sub)?totals?:?|```|\x1a|\(?\d+ rows?\)?|[-=]{3,}")
_SUM = r"[-\s]*[\d\s,]*(\.\d+)?[\d,]*\s*%?"
# A headline may begin like these, so they count only alone in the last rows of a table with several columns.
_LAST_WORDS = re.compile(r"(?i)totals?:? ?\d+|# .*|(exported|generated)(:| (on|at|by|from) ).{0,80}")


def header_score(cells: Sequence[Any], options: ReadOptions) -> int:
    """How many parts of a story these cells name, if a title or a text is one of them."""
    layout = layout_of(tuple(str(cell).strip()[:100] for cell in cells[:1000]), options)
    parts = (layout.id, layout.title, layout.text, layout.date, layout.source, layout.url)
    return sum(map(bool, parts)) if layout.holds_stories else 0


def find_header(top: Sequence[Sequence[Any]], options: ReadOptions) -> tuple[int, int]:
    """Which of a table's first rows is its header, and that row's score."""
    ranked, widest = [], 0
    for at, cells in enumerate(top):
        score, width = header_score(cells, options), sum(map(bool, cells))
        if score == 1 and 1 < widest >= width:
            score = 0  # a cell of data that happens to say "article"
        ranked.append((score, min(width, 2), -at))
        widest = max(widest, width)
    score, _, place = max(ranked, default=(0, 0, 0))
    return -place, score


def table_rows(grid: Iterable[Line], options: ReadOptions) -> Rows:
    """Find the header, and name the cells of each row below it."""
    lines = dropwhile(lambda line: not isinstance(line[1], ValueError) and not any(line[1]), grid)
    top = list(islice(lines, HEADER_WITHIN))
    readable = [() if isinstance(cells, ValueError) else cells for _, cells in top]
    if not any(readable):
        yield from ((place, cells) for place, cells in top if isinstance(cells, ValueError))
        return
    start, score = find_header(readable, options)
    header = readable[start]
    columns = _distinct(header)
    if not score and not any(map(any, readable[start + 1 :])):
        yield top[start][0], dict.fromkeys(columns)  # so that the refusal lists them
    damaged = False  # until a whole row comes, short ones are the remains of the row that could not be read
    for place, cells in _without_footer(chain(top[start + 1 :], lines), len(columns)):
        if isinstance(cells, ValueError):
            damaged = damaged or not isinstance(cells, Nothing)
            yield place, cells
        elif (not any(cells) and 0 not in cells) or cells == header:
            yield place, {}
        elif any(str(cell).strip() for cell in cells[len(columns) :]) or (damaged and len(cells) < len(columns)):
            yield place, ValueError(f"{len(columns)} headings, but cells for {len(cells)}; is a quote missing?")
        elif len(cells) == 1 < len(columns) and " " in cells[0].strip() and not header_score(columns[:1], options):
            yield place, ValueError("a line of text outside the columns; is a quote missing?")
        else:
            damaged = False
            yield place, dict(zip(columns, cells))


def _without_footer(lines: Iterable[Line], width: int) -> Iterator[Line]:
    """Rows of sums, and lines such as `# end of export`, become `Nothing`."""
    doubtful: list[Line] = []
    for place, cells in lines:
        if not isinstance(cells, ValueError):
            first = str(cells[0]).strip() if cells else ""
            if _NO_HEADLINE.fullmatch(first) and all(re.fullmatch(_SUM, str(cell or "")) for cell in cells[1:]):
                yield place, Nothing("footer")
                continue
            is_note = _LAST_WORDS.fullmatch(first) and (len(cells) == 1 or re.search(r"^#|\d", first))
            if width > 1 and (is_note or (doubtful and not first)) and not any(cells[1:]):
                doubtful.append((place, cells))
                continue
        yield from doubtful
        doubtful.clear()
        yield place, cells
    yield from ((place, Nothing("footer")) for place, _ in doubtful)


def _distinct(header: Sequence[Any]) -> list[str]:
    columns: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip().lstrip("\ufeff") if cell is not None else ""
        columns[name if name and name not in columns else f"{name or 'column'} {number}"] = None
    return list(columns)
