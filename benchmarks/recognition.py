"""How often a story's language is recognised, with the corpus's own labels hidden.

Usage: python benchmarks/recognition.py CORPUS...

A row's `language` is the answer, and English where it has none. Rows in a language that storygraph does not know are
left out. Outlets are hidden too, since one may stand for a language.
"""

import sys
from pathlib import Path
from statistics import mean

from common import rows

from storygraph.model.story import Story
from storygraph.text.languages import language_name
from storygraph.text.recognising import recognise


def main() -> None:
    print("| Corpus | Stories | Languages | Right, as one batch | Right, each alone in an empty store |")
    print("|---|---|---|---|---|")
    for path in map(Path, sys.argv[1:]):
        labelled = [(row, name) for row in rows(path) if (name := language_name(row.get("language", "en")))]
        stories = [Story(title=row.get("title") or "", text=row.get("text") or "") for row, _ in labelled]
        answers = [name for _, name in labelled]
        alone = [recognise([story], None)[0] for story in stories]
        shares = [f"{mean(map(str.__eq__, found, answers)):.2%}" for found in (recognise(stories, None), alone)]
        print("|", " | ".join([path.name.split(".")[0], f"{len(stories):,}", str(len(set(answers))), *shares]), "|")


if __name__ == "__main__":
    main()
