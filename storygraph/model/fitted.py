"""Data kept beside the code that uses it: fitted weights, and the cue words of each language."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

Signals = dict[str, np.ndarray]
Weights = dict[str, float]  # one for each signal, and perhaps "bias"


@cache
def fitted_weights(package: str) -> dict[str, Weights]:
    """The package's weights.json, which a script in benchmarks/ writes."""
    return json.loads((files(package) / "weights.json").read_text(encoding="utf-8"))


@cache
def cues(package: str, language: str, folder: str = "cues") -> dict[str, Any]:
    """The package's cues/LANGUAGE.toml, or nothing if the language has none."""
    path = files(package) / folder / f"{language}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def log_odds(weights: Weights, signals: Signals) -> np.ndarray:
    """The weighted sum. A signal that has no weight is ignored."""
    return np.asarray(sum(weight * (1 if name == "bias" else signals[name]) for name, weight in weights.items()))


def chance(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
