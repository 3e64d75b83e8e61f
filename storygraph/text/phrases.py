"""Lists of phrases that are kept beside this file, in a table for each language."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def phrases(file: str, kind: str) -> tuple[str, ...]:
    """Those of one kind, in all the languages."""
    return tuple(phrase for language in _tables(file).values() for phrase in language.get(kind, ()))


@cache
def _tables(file: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text(encoding="utf-8"))
