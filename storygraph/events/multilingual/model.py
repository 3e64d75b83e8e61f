"""The sentence model, which gives a text nearly the same vector in any language. It runs on this machine."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from storygraph.errors import InputError, UsageError
from storygraph.model.story import Story

# The weights beside this file are fitted to its cosines. It knows some 50 languages, and is small enough for a laptop.
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAD_CHARACTERS = 300  # the headline and the first sentence or two say what happened


def meanings(model: str, stories: list[Story]) -> np.ndarray:
    """A unit vector for each story."""
    leads = [f"{story.title}\n{story.text}".strip()[:LEAD_CHARACTERS] for story in stories]
    return loaded(model).encode(leads, normalize_embeddings=True, show_progress_bar=False)


@cache
def loaded(model: str) -> Any:
    """From a folder, or by name from the model hub, which is asked only if the model is not on this machine yet."""
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar, enable_progress_bar
    except ImportError:
        raise UsageError('--multilingual needs a sentence model: pip install -e ".[multilingual]"') from None
    try:
        try:
            disable_progress_bar()
            return SentenceTransformer(model, local_files_only=True)
        except OSError:
            if Path(model).is_absolute():
                raise
            enable_progress_bar()
            return SentenceTransformer(model)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Could not load the model {model}: {reason} Name a folder that holds it with --model."
        ) from None
