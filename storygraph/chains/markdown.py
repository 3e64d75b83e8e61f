"""A chain in words, and as a Markdown brief with citations."""

import re
from urllib.parse import quote

from storygraph.model.chain import Chain, Link, Step

_MARKUP = re.compile(r"([\\`*_\[\]<>&|~#!$@])|(:)(?=//)|(?<=www)(\.)")


def coverage(step: Step) -> str:
    size = "1 story" if step.event_size == 1 else f"{step.event_size:,} stories"
    return f"{step.event}, {size}: {step.event_label}"


def grounds(link: Link) -> str:
    """A link's names, other shared words, concept and distance."""
    concept = f"{', '.join(link.concept)} ({link.concept_support:,} stories)" if link.concept else "none"
    parts = {
        "names": ", ".join(link.names),
        "words": ", ".join(word for word in link.words if word not in link.names),
        "concept": concept,
        "distance": f"{link.distance:.2f}",
    }
    return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


def verdict(chain: Chain) -> str:
    """A chain's scores."""
    rank = "" if chain.rank is None else f" (above {chain.rank:.0%} of random chains)"
    dispersion = "" if chain.dispersion is None else f", dispersion {chain.dispersion:.2f}"
    return f"minedge {chain.minedge:.3g}{rank}{dispersion}, redundancy {chain.redundancy:.0%}"


def as_markdown(chain: Chain) -> str:
    """The chain and its alternatives, with one numbered list of sources."""
    chains = [chain, *chain.alternatives]
    sources = {step.id: step for each in chains for step in each.stories}
    cite = {story_id: f"\\[{number}\\]" for number, story_id in enumerate(sources, 1)}
    blocks = [f"# From “{_text(chain.stories[0].title)}” to “{_text(chain.stories[-1].title)}”"]
    for number, each in enumerate(chains):
        blocks += [f"## Alternative {number}"] * bool(number) + [f"Chain {each.id}: {verdict(each)}."]
        for place, step in enumerate(each.stories):
            blocks += [f"### {step.day}: {_text(step.title)} {cite[step.id]}", f"Event {_text(coverage(step))}."]
            for link in each.links[place : place + 1]:
                blocks.append(f"{'**Weak link**' if link.weak else 'Link'} to the next story: {_text(grounds(link))}.")
                quoted = zip(link.sentences, each.stories[place:])
                blocks += [f"> {cite[side.id]} “{_text(sentence)}”" for sentence, side in quoted if sentence]
    listed = [f"{number}. {_citation(step)}" for number, step in enumerate(sources.values(), 1)]
    return "\n\n".join([*blocks, "## Sources", "\n".join(listed)]) + "\n"


def _citation(step: Step) -> str:
    parts = [f"“{_text(step.title)}”", _text(step.source or ""), step.day, f"story {_text(step.id)}"]
    if step.url:
        is_web = step.url.lower().startswith(("http://", "https://"))
        parts.append(f"<{quote(step.url, safe='%/:=&?~#+!$,;@()*')}>" if is_web else _text(step.url))
    return ", ".join(filter(None, parts))


def _text(text: str) -> str:
    """Users' text on one line, with nothing left that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
