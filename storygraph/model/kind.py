"""What sort of article a story is."""

from enum import IntEnum
from typing import Literal

KindName = Literal["report", "preview", "opinion", "routine"]
NO_DEVELOPMENT = -1  # the development of a story with no report near it in its event


class Kind(IntEnum):
    REPORT = 0  # tells what happened
    PREVIEW = 1  # looks ahead to it
    OPINION = 2  # with analysis and explainers
    ROUTINE = 3  # tables and notices

    @property
    def label(self) -> str:
        return self.name.lower()
