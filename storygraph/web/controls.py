"""What a reader has asked of a chain, and the address that each control on its page leads to.

An address with `steps` shows exactly those stories. Only a control that asks for a new search leaves them out, so
pinning, saving and downloading keep the chain that is on the screen, whatever has happened to the store.
"""

from dataclasses import dataclass, replace
from typing import Any

from storygraph.model.chain import LONGEST_CHAIN, Chain
from storygraph.web.wording import href

ALTERNATIVES = 3
Ids = tuple[str, ...]


@dataclass(frozen=True)
class Controls:
    start: str
    goal: str
    via: Ids = ()  # pinned. A dropped step stays among these, so that restoring it is sure to bring it back
    avoid: Ids = ()  # dropped
    length: int | None = None
    alternatives: int = 0
    steps: Ids = ()

    @classmethod
    def holding(cls, chain: Chain) -> "Controls":
        """With the pins and drops that the chain was saved with. If it had no pins, every step is pinned."""
        held = cls("", "", tuple(chain.via), tuple(chain.avoid)).showing(chain)
        held = held if held.pins else replace(held, via=held.steps[1:-1] + held.via)
        return replace(held, length=len(held.steps)) if held.is_all_pinned else held

    @property
    def pins(self) -> Ids:
        return tuple(story for story in self.via if story not in (*self.avoid, self.start, self.goal))

    @property
    def is_all_pinned(self) -> bool:
        return len(self.pins) + 2 == (len(self.steps) or self.length)

    def showing(self, chain: Chain) -> "Controls":
        return self._with_steps(tuple(step.id for step in chain.stories))

    def query(self) -> dict[str, Any]:
        ends = {"step": self.steps} if self.steps else {"from": self.start, "to": self.goal}
        return ends | {"via": self.via, "avoid": self.avoid, "length": self.length, "alternatives": self.alternatives}

    def address(self, **changes: Any) -> str:
        return href("/chain", replace(self, **changes).query())

    def searching(self, **changes: Any) -> str:
        """A new search, long enough for the pins."""
        asked = replace(self, steps=(), **changes)
        return asked.address(length=asked.length and max(asked.length, len(asked.pins) + 2))

    def pinning(self, story: str) -> str:
        return self.address(via=self._pinned(story))

    def unpinning(self, story: str) -> str:
        return self.address(via=_without(self.via, story))

    def dropping(self, story: str) -> str:
        return self.searching(via=self._pinned(story), avoid=(*self.avoid, story))

    def restoring(self, story: str) -> str:
        return self.searching(avoid=_without(self.avoid, story))

    def adding(self, story: str, place: int) -> str:
        """The other steps stay. At either end, the story becomes the new end."""
        longer = self._with_steps((*self.steps[:place], story, *self.steps[place:]))
        length = self.length and len(longer.steps)
        return longer.address(via=longer._pinned(story), avoid=_without(self.avoid, story), length=length)

    def resized(self, length: int) -> str | None:
        """None if no chain through the pinned stories can have that length."""
        return self.searching(length=length) if len(self.pins) + 2 <= length <= LONGEST_CHAIN else None

    def with_alternatives(self) -> str:
        return self.address(alternatives=ALTERNATIVES)

    def adopting(self, chain: Chain) -> str:
        dropped = [story for story in self.via if story in self.avoid]
        return Controls.holding(replace(chain, via=dropped, avoid=list(self.avoid))).address()

    def changing_ends(self) -> str:
        return href("/connect", {"from": self.start, "to": self.goal, "via": self.via, "avoid": self.avoid})

    def reset(self) -> str:
        return Controls(self.start, self.goal).address()

    def _with_steps(self, steps: Ids) -> "Controls":
        return replace(self, start=steps[0], goal=steps[-1], steps=steps)

    def _pinned(self, story: str) -> Ids:
        """Pins keep the chain's order, which is all the order that undated stories have."""
        shown = [step for step in self.steps if step in (*self.via, story)]
        return tuple(dict.fromkeys([*shown, *self.via]))


def _without(stories: Ids, story: str) -> Ids:
    return tuple(other for other in stories if other != story)
