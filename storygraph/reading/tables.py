"""Grids of cells to rows, for delimited files and workbooks alike."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from storygraph.reading.fields import layout_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows

HEADER_WITHIN = 30  # rows; exports put a title, the query or blank lines above the header
_FOOTER = re.compile(
    r"(?i)(grand |sub)?totals?:? ?\d*|# .*|```|\x1a|\(?\d+ rows?\)?"
    r"|(exported|generated)(:| (on|at|by|from) ).{0,80}|[-=]{3,}"
)


def header_score(cells: Sequence[Any], options: ReadOptions) -> int:
    """How many parts of a story these cells name, if a title or a text is one of them."""
    layout = layout_of(tuple(str(cell).strip()[:100] for cell in cells[:1000]), options)
    parts = (layout.id, layout.title, layout.text, layout.date, layout.source, layout.url)
    return sum(map(bool, parts)) if layout.holds_stories else 0


def table_rows(grid: Iterable[tuple[int | str, Sequence[Any] | ValueError]], options: ReadOptions) -> Rows:
    """Find the header, and name the cells of each row below it."""
    lines = iter(grid)
    top = list(islice(lines, HEADER_WITHIN))
    filled = [(at, cells) for at, (_, cells) in enumerate(top) if not isinstance(cells, ValueError) and any(cells)]
    if not filled:
        yield from ((place, cells) for place, cells in top if isinstance(cells, ValueError))
        return
    start, header = max(filled, key=lambda found: (header_score(found[1], options), sum(map(bool, found[1])) > 1))
    columns = _distinct(header)
    if not header_score(header, options):
        yield top[start][0], dict.fromkeys(columns)  # so that the refusal lists them even if no row follows
    for place, cells in chain(top[start + 1 :], lines):
        if isinstance(cells, ValueError):
            yield place, cells
        elif any(str(cell).strip() for cell in cells[len(columns) :]):
            yield place, ValueError(f"{len(cells)} cells under {len(columns)} headings; is a quote missing?")
        elif (not any(cells) and 0 not in cells) or cells == header or _is_footer(cells):
            yield place, {}
        elif len(cells) == 1 < len(columns) and " " in cells[0].strip() and not header_score(columns[:1], options):
            yield place, ValueError("a line of text outside the columns; is a quote missing?")
        else:
            yield place, dict(zip(columns, cells))


def _is_footer(cells: Sequence[Any]) -> bool:
    """A row of sums, or a line such as `# end of export`."""
    if not _FOOTER.fullmatch(str(cells[0]).strip()):
        return False
    return all(re.fullmatch(r"[-\d\s.,%]*", str(cell or "")) for cell in cells[1:])


def _distinct(header: Sequence[Any]) -> list[str]:
    columns: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip().lstrip("\ufeff") if cell is not None else ""
        columns[name if name and name not in columns else f"{name or 'column'} {number}"] = None
    return list(columns)
