"""A chain's figures in words, and a chain as a Markdown brief with citations."""

from collections.abc import Iterator
from itertools import zip_longest

from storygraph.model.chain import Chain, Link, Step
from storygraph.model.plurals import counted
from storygraph.text.markdown import Source, Sources, escaped


def coverage(step: Step) -> str:
    """A step's event, and how many stories cover it."""
    return f"{step.event}, {counted(step.event_size, 'story', 'stories')}: {step.event_label}"


def grounds(link: Link) -> str:
    """A link's names, other shared words, concept and figures."""
    parts = {
        "names": ", ".join(link.names),
        "words": ", ".join(word for word in link.words if word not in link.names),
        "concept": f"{', '.join(link.concept)} (support {link.concept_support:,})" if link.concept else "none",
        "distance": f"{link.distance:.2f}",
        "strength": f"{link.strength:.3g}",
        "active": ", ".join(f"{word} {level:.2f}" for word, level in link.active.items()) or "none",
    }
    return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


def figures(chain: Chain) -> str:
    """A chain's scores."""
    against = "its rivals" if chain.verdict else "random chains"  # as a chain from before verdicts was ranked
    rank = "" if chain.rank is None else f" (above {chain.rank:.0%} of {against})"
    dispersion = "" if chain.dispersion is None else f", dispersion {chain.dispersion:.2f}"
    return f"minedge {chain.minedge:.3g}{rank}{dispersion}, redundancy {chain.redundancy:.0%}"


def asides(chain: Chain) -> list[tuple[str, list[Step]]]:
    """The lists of stories that follow a chain, each with its heading."""
    lists = {"Stories that speak of both ends": chain.bridges, "Left out": chain.left_out}
    return [(heading, steps) for heading, steps in lists.items() if steps]


def as_markdown(chain: Chain, scores: bool = False) -> str:
    """The chain and its alternatives, with one numbered list of sources."""
    chains = [chain, *chain.alternatives]
    cited = [step for each in chains for step in each.stories] + [step for _, steps in asides(chain) for step in steps]
    sources = Sources(Source(step.id, step.title, step.source, step.day, step.url) for step in cited)
    blocks = [f"# {escaped(chain.name or f'From “{chain.stories[0].title}” to “{chain.stories[-1].title}”')}"]
    for number, each in enumerate(chains):
        if number:
            blocks.append(f"## Alternative {number}")
        blocks += _blocks(each, sources, scores)
    for heading, steps in asides(chain):
        listed = (f"- {step.day}: {escaped(step.title)} {sources.cite(step.id)}" for step in steps)
        blocks += [f"## {heading}", "\n".join(listed)]
    return "\n\n".join([*blocks, sources.section()]) + "\n"


def _blocks(chain: Chain, sources: Sources, scores: bool) -> Iterator[str]:
    if chain.verdict:
        yield f"**{chain.verdict.capitalize()}.** {escaped(chain.reason)}"
    if scores:
        yield f"Chain {chain.id}: {figures(chain)}."
    for step, link in zip_longest(chain.stories, chain.links):
        yield f"### {step.day}: {escaped(step.title)} {sources.cite(step.id)}"
        told = [step.sentence and f"“{escaped(step.sentence)}”", step.source and f"— {escaped(step.source)}"]
        if any(told):
            yield f"> {' '.join(filter(None, told))}"
        if link:
            yield f"{'**Weak link.**' if link.weak else '↓'} {escaped(link.reason)}"
            if scores:
                yield f"Event {escaped(coverage(step))}. Link: {escaped(grounds(link))}."
