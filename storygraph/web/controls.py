"""What a reader has asked of a chain, and the address that each control on its page leads to."""

from dataclasses import dataclass, replace
from typing import Any

from storygraph.model.chain import LONGEST_CHAIN, Chain
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import COPY_OF, TIME
from storygraph.web.axis import DAY
from storygraph.web.rendering import href
from storygraph.workspace.facade import Workspace

ALTERNATIVES = 3


@dataclass(frozen=True)
class Controls:
    start: str
    goal: str
    via: tuple[str, ...] = ()  # pinned
    avoid: tuple[str, ...] = ()  # dropped
    length: int | None = None
    alternatives: int = 0

    @classmethod
    def holding(cls, chain: Chain) -> "Controls":
        """Every step pinned, so that the search gives this very chain."""
        start, *middle, goal = (step.id for step in chain.stories)
        return cls(start, goal, tuple(middle), length=len(chain.stories))

    def connect(self, graph: Workspace, save: bool = False) -> Chain:
        avoid = [*self.avoid, *self._same_news(graph)]
        asked: dict[str, Any] = {"via": self.via, "avoid": avoid, "alternatives": self.alternatives}
        return graph.connect(self.start, self.goal, length=self.length, save=save, **asked)

    def query(self) -> dict[str, Any]:
        ends = {"from": self.start, "to": self.goal}
        return ends | {"via": self.via, "avoid": self.avoid, "length": self.length, "alternatives": self.alternatives}

    def address(self, **changes: Any) -> str:
        return href("/chain", replace(self, **changes).query())

    def pinning(self, story: str, chain: Chain) -> str:
        """Pins keep the chain's order, which is all the order that undated stories have."""
        return self.address(via=tuple(step.id for step in chain.stories if step.id in (*self.via, story)))

    def dropping(self, story: str) -> str:
        return self.address(via=_without(self.via, story), avoid=(*self.avoid, story))

    def releasing(self, story: str) -> str:
        return self.address(via=_without(self.via, story), avoid=_without(self.avoid, story))

    def resized(self, length: int) -> str | None:
        """None if no chain through the pinned stories can have that length."""
        return self.address(length=length) if len(self.via) + 2 <= length <= LONGEST_CHAIN else None

    def with_alternatives(self) -> str:
        """With every step pinned there could be none, so the pins are let go."""
        return self.address(alternatives=ALTERNATIVES, via=() if len(self.via) + 2 == self.length else self.via)

    def adopting(self, chain: Chain) -> str:
        return Controls.holding(chain).address(avoid=self.avoid)

    def reset(self) -> str:
        return Controls(self.start, self.goal).address()

    def _same_news(self, graph: Workspace) -> list[str]:
        """What would only repeat a dropped step: its event's other stories from within a day."""
        with graph.reading() as snapshot:
            same: set[str] = set()
            for dropped in snapshot.numbers_of(self.avoid):
                others = snapshot[MEMBERS].one(snapshot[EVENT][[dropped]][0])
                is_far = abs(snapshot[TIME][others] - snapshot[TIME][[dropped]]) > DAY  # false if undated
                same.update(snapshot.ids(others[~is_far & (snapshot[COPY_OF][others] < 0)]))
            return sorted(same - {self.start, self.goal, *self.via})


def _without(stories: tuple[str, ...], story: str) -> tuple[str, ...]:
    return tuple(other for other in stories if other != story)
