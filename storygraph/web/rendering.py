"""The templates and their style sheets."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from storygraph.model.printable import printable
from storygraph.model.timeline import LONGEST_TIMELINE
from storygraph.web import wording
from storygraph.web.charts.branches import branch_map
from storygraph.web.charts.chain import activations
from storygraph.web.charts.route import route

STYLE_SHEETS = ("page.css", "lists.css", "charts.css", "steps.css")


def render(template: str, *, standalone: bool = False, **values: Any) -> str:
    """A `standalone` page is a report: it has no links into the explorer and no controls."""
    return _environment(standalone).get_template(f"{template}.html").render(values)


def compile_parts() -> None:
    """Compile the templates that pages share now, rather than while the first reader waits."""
    for environment in map(_environment, (False, True)):
        for name in environment.list_templates(filter_func=lambda name: name.startswith("parts/")):
            environment.get_template(name)


def style() -> Markup:
    """Every style sheet, for a page that has to carry its own."""
    return Markup("".join((files("storygraph.web") / "static" / name).read_text("utf-8") for name in STYLE_SHEETS))


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment(standalone: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("storygraph.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = *wording.HELPERS, route, activations, branch_map
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {
        "standalone": standalone,
        "style_sheets": STYLE_SHEETS,
        "longest_timeline": LONGEST_TIMELINE,
    }
    environment.filters["thousands"] = "{:,}".format
    return environment
