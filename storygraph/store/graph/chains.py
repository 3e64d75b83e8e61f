"""A saved chain as a node, its steps, and the links from each story to the next."""

from typing import Any, NamedTuple

from storygraph.store.chains import SavedChain

End = tuple[str, str]  # a label and an id


class ChainEdge(NamedTuple):
    type: str
    source: End
    target: End
    properties: dict[str, Any]


def chain_properties(chain: SavedChain) -> dict[str, Any]:
    properties = {name: chain.get(name) for name in ("id", "minedge", "dispersion", "redundancy", "method", "verdict")}
    return properties | {
        "label": chain.get("name") or f"{chain['stories'][0]['title']} → {chain['stories'][-1]['title']}"
    }


def chain_edges(chain: SavedChain) -> list[ChainEdge]:
    own, steps = ("Chain", chain["id"]), [("Story", step["id"]) for step in chain["stories"]]
    edges = [ChainEdge("STEP", own, step, {"position": position}) for position, step in enumerate(steps)]
    for link, earlier, later in zip(chain["links"], steps, steps[1:]):
        reasons = {name: link[name] for name in ("distance", "words", "concept", "weak")}
        edges.append(ChainEdge("NEXT", earlier, later, {"chain": chain["id"], **reasons}))
    return edges
