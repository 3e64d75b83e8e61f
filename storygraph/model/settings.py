"""How a store's stories are analysed. A store remembers these."""

from dataclasses import dataclass
from typing import Literal, get_args

from storygraph.errors import require

Scheme = Literal["blend", "lgt", "tfidf", "pidf", "pz"]
Reduction = Literal["none", "dfr", "dfc", "dfmd", "dfbp"]
MOST_TOPICS, MOST_SWEEPS = 1000, 100_000


@dataclass(frozen=True)
class Settings:
    scheme: Scheme = "blend"
    reduce: Reduction = "none"
    proportion: float | None = None  # p of DFr and DFc; None takes the strategy's default
    topics: int = 100
    sweeps: int = 50
    threshold: float | None = None  # the novelty above which a story is new; None takes the scheme's default
    online: bool = False
    multilingual: bool = False
    model: str | None = None  # the sentence model's name on the hub, or its folder; None takes the default

    def __post_init__(self) -> None:
        rules = {
            f"--scheme must be one of {', '.join(get_args(Scheme))}": self.scheme in get_args(Scheme),
            f"--reduce must be one of {', '.join(get_args(Reduction))}": self.reduce in get_args(Reduction),
            "--proportion must lie between 0 and 1": self.proportion is None or 0 < self.proportion < 1,
            "--proportion goes with --reduce dfr or dfc": self.proportion is None or self.reduce in ("dfr", "dfc"),
            f"--topics must be from 1 to {MOST_TOPICS}": 1 <= self.topics <= MOST_TOPICS,
            f"--sweeps must be from 1 to {MOST_SWEEPS:,}": 1 <= self.sweeps <= MOST_SWEEPS,
            "--threshold must lie between 0 and 1": self.threshold is None or 0 < self.threshold < 1,
            "--model goes with --multilingual": self.model is None or self.multilingual,
            "--multilingual needs hindsight, so it does not go with --online": not (self.multilingual and self.online),
        }
        require(rules)

    @property
    def events_need_topics(self) -> bool:
        """Whether events are found from the weights that come with the topics. The default detector has its own."""
        return self.scheme != "blend" or self.reduce != "none"
