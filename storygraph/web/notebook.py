"""Results as tables and pictures in a notebook, from the explorer's templates. No store is at hand."""

from typing import cast

from storygraph.model.chain import Chain
from storygraph.model.storyline import Storyline, StorylineDetail
from storygraph.model.timeline import Digest, Timeline
from storygraph.web.charts.lanes import spans
from storygraph.web.rendering import render, style

MOST_LANES = 25


def html(result: object) -> str | None:
    """None for what has no picture, which the notebook then prints as text."""
    match result:
        case Storyline():
            return html([result])
        case [Storyline(), *_]:
            shown = cast(list[Storyline], result[:MOST_LANES])
            chart = spans([(each.start, each.end) for each in shown])
            lanes = {"storylines": shown, "sizes": [each.size for each in shown], "feeds": [], "chart": chart}
            return _shown(lanes=lanes, total=len(result))
        case StorylineDetail():
            return _shown(detail=result)
        case Timeline():
            return _shown(timeline=result)
        case Digest():
            return _shown(digest=result)
        case Chain():
            return _shown(chain=result)
    return None


def _shown(**values: object) -> str:
    # Nested in one rule, the styles cannot reach the rest of the notebook.
    return render("notebook", standalone=True, style=style().replace(":root", ".notebook"), **values)
