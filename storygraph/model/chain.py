"""A chain of stories, with the reasons for each link. `as_json` is what `--json` prints and what a store keeps."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, get_args

from storygraph.errors import StorygraphError, require
from storygraph.model.shown import Shown

Method = Literal["storyline", "shortest"]
Influence = Literal["direct", "walk"]
Verdict = Literal["sound", "doubtful"]
LONGEST_CHAIN = 50
MOST_ALTERNATIVES = 10


@dataclass(frozen=True)
class Steering:
    """How a chain is looked for. None leaves the choice to the method."""

    method: Method = "storyline"
    length: int | None = None  # stories, the ends included
    alternatives: int = 0
    max_distance: float | None = None
    clique: int | None = None

    def __post_init__(self) -> None:
        rules = {
            f"--method must be one of {', '.join(get_args(Method))}": self.method in get_args(Method),
            f"--length must be from 2 to {LONGEST_CHAIN}": self.length is None or 2 <= self.length <= LONGEST_CHAIN,
            f"--alternatives must be from 0 to {MOST_ALTERNATIVES}": 0 <= self.alternatives <= MOST_ALTERNATIVES,
            "--max-distance must be from 0 to 1": self.max_distance is None or 0 <= self.max_distance <= 1,
            "--clique must be at least 1": self.clique is None or self.clique >= 1,
            "--clique goes with --method shortest": self.clique is None or self.method == "shortest",
            "--length does not go with --method shortest": self.length is None or self.method != "shortest",
        }
        require(rules)


@dataclass(frozen=True)
class Scoring:
    """How a chain is scored."""

    influence: Influence = "direct"
    k_total: float | None = None  # None is one word for each link
    k_trans: float = 4
    theta: float = 0.25

    def __post_init__(self) -> None:
        rules = {
            f"--influence must be one of {', '.join(get_args(Influence))}": self.influence in get_args(Influence),
            "--k-total must be a number above 0": self.k_total is None or 0 < self.k_total < float("inf"),
            "--k-trans must be a number above 0": 0 < self.k_trans < float("inf"),
            "--theta must be from 0 to 1": 0 <= self.theta <= 1,
        }
        require(rules)


@dataclass(frozen=True)
class Step:
    """A story in a chain."""

    id: str
    title: str  # the opening words, if the story has no title
    published: str | None  # ISO 8601
    source: str | None
    url: str | None
    event: str  # such as "E12"
    event_label: str
    event_size: int  # how many stories cover the event
    sentence: str = ""  # quoted from its text: what happened

    @property
    def day(self) -> str:
        return self.published[:10] if self.published else "undated"


@dataclass(frozen=True)
class Link:
    """Why one step leads to the next."""

    distance: float  # Soergel: 0 for the same words, 1 for none in common
    words: list[str]  # shared words, the most telling first, names included
    names: list[str]  # those of `words` that both stories write as names
    concept: list[str]  # the terms of the most specific concept that holds both stories; empty if there is none
    concept_support: int  # how many developments that concept holds
    weak: bool
    sentences: list[str]  # from the earlier story and from the later; "" where none that is unquoted has a shared word
    strength: float  # this link's sum in the minedge program; the least of them is the chain's minedge
    active: dict[str, float]  # how far, from 0 to 1, the program keeps each word active here; the most active first
    reason: str = ""  # in words
    chance: float | None = None  # that a reader would accept it

    @classmethod
    def from_json(cls, found: dict[str, Any]) -> "Link":
        """The first release saved no reason in words."""
        link = cls(**found)
        return link if link.reason else replace(link, reason=f"Linked by {', '.join(link.words[:4]) or 'no word'}.")


@dataclass(frozen=True)
class Chain(Shown):
    id: str  # "K" and a hash of the stories' ids
    method: str  # a Method, or "given" for a chain that was only scored
    stories: list[Step]
    links: list[Link]
    minedge: float
    rank: float | None  # the share of its rivals, each with a look-alike for one step, whose minedge is clearly lower
    dispersion: float | None  # None under three stories
    redundancy: float
    alternatives: list["Chain"] = field(default_factory=list)
    verdict: Verdict | None = None  # None in a chain that was saved before there were verdicts
    reason: str = ""  # for the verdict
    left_out: list[Step] = field(default_factory=list)  # the big developments between the ends that are not steps
    bridges: list[Step] = field(default_factory=list)  # where the ends' affairs differ, stories that speak of both
    name: str | None = None  # given by whoever saved it
    via: list[str] = field(default_factory=list)  # the ids of the steps that were asked for
    avoid: list[str] = field(default_factory=list)  # what was to be left out

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, found: dict[str, Any]) -> "Chain":
        parts: dict[str, Any] = {
            **{name: [Step(**step) for step in found.get(name, ())] for name in ("stories", "left_out", "bridges")},
            "links": list(map(Link.from_json, found["links"])),
            "alternatives": [cls.from_json(other) for other in found["alternatives"]],
        }
        return cls(**found | parts)


def chain_id(story_ids: Sequence[str]) -> str:
    return "K" + hashlib.sha256(json.dumps(list(story_ids)).encode()).hexdigest()[:10]


class NoChain(StorygraphError):
    """Nothing credible joins the two ends.

    `forward` is how far the start's storyline leads towards the goal, and `backward` how far back the goal's reaches.
    Both are in story order, and hold their own end.
    """

    def __init__(self, reason: str, forward: Sequence[Step] = (), backward: Sequence[Step] = ()) -> None:
        super().__init__(f"No credible chain. {reason}")
        self.reason, self.forward, self.backward = reason, list(forward), list(backward)

    def as_json(self) -> dict[str, Any]:
        sides = {"forward": self.forward, "backward": self.backward}
        return {"reason": self.reason, **{name: [asdict(step) for step in side] for name, side in sides.items()}}


@dataclass(frozen=True)
class Concept:
    """A set of key terms, and all the developments that share them."""

    id: str  # "C" and a hash of the terms
    terms: list[str]
    support: int


@dataclass(frozen=True)
class ConceptView(Concept):
    """A concept with its neighbours in the lattice, the largest first, and its developments' reports."""

    broader: list[Concept]
    narrower: list[Concept]
    stories: list[Step]
