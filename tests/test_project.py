import ast
import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"errors", "compiled", "threads", "cypher", "sample"},
    {"model"},
    {"reading", "text"},
    {"developments", "names"},
    {"events"},
    {"storylines"},
    {"timelines"},
    {"chains"},
    {"store"},
    {"workspace"},
    {"web"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 20
    assert result.failed == 0


def test_imports_point_one_way():
    backwards = []
    for path in (ROOT / "storygraph").glob("*/**/*.py"):
        layer = path.relative_to(ROOT).parts[1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("storygraph."):
                other = node.module.split(".")[1]
                backwards += [(path.name, node.module)] * (other != layer and HEIGHT[other] >= HEIGHT[layer])
    assert backwards == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_in_the_docs_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
