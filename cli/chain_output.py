"""Chains on the terminal."""

from itertools import zip_longest

from storygraph.chains.markdown import asides, coverage, figures, grounds
from storygraph.model.chain import Chain, Link, NoChain, Step

from .common import console, line, say


def print_chain(chain: Chain, brief: bool = False, scores: bool = False) -> None:
    """A timeline, followed by the chain's alternatives. A doubtful chain says so before anything else."""
    for number, each in enumerate([chain, *chain.alternatives]):
        if number or each.name:
            console().print(f"\nAlternative {number}" if number else line(each.name), style="bold underline")
        if each.verdict == "doubtful":
            console().print(f"Doubtful. {line(each.reason)}\n", style="bold yellow")
        _print_steps(each, brief, scores)
        if not number and not brief:
            for heading, steps in asides(each):
                console().print(f"\n{_headed(heading, steps)}")
        console().print()
        if each.verdict == "sound":
            console().print(f"Sound. {line(each.reason)}")
        if scores:
            console().print(f"Scores: {figures(each)}")
        if each.method != "given":
            console().print(f"Chain {each.id}")


def say_refusal(refusal: NoChain) -> None:
    say(str(refusal))
    say(_headed("From the first story", refusal.forward))
    say(_headed("Towards the last", refusal.backward))


def listed(step: Step) -> str:
    return line(f"{step.day}  {step.title} ({step.id})")


def _headed(heading: str, steps: list[Step]) -> str:
    return "\n  ".join([f"{heading}:", *map(listed, steps)])


def _print_steps(chain: Chain, brief: bool, scores: bool) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    timeline = Table.grid(Column(style="cyan", no_wrap=True), Column(), Column(overflow="fold"), padding=(0, 1))
    for step, link in zip_longest(chain.stories, chain.links):
        timeline.add_row(step.day, "●", Text(line(step.title), "bold"))
        lines = [("", " · ".join(filter(None, [step.source, step.id, coverage(step) if scores else ""])), "dim")]
        if step.sentence and not brief:
            lines.append(("", f"“{step.sentence}”", "italic"))
        if link:
            lines += _link_lines(link, brief, scores)
        for mark, text, style in lines:
            timeline.add_row("", mark, Text(line(text), style))
    console().print(timeline)


def _link_lines(link: Link, brief: bool, scores: bool) -> list[tuple[str, str, str]]:
    """Each line's mark, text and style."""
    if brief:
        return [("↓", "WEAK LINK", "yellow")] if link.weak else []
    lines = [("↓", f"WEAK LINK. {link.reason}", "yellow") if link.weak else ("↓", link.reason, "green")]
    if scores:
        lines.append(("", grounds(link), "dim"))
        lines += [
            ("", f"{side} “{sentence}”", "dim italic") for side, sentence in zip("↑↓", link.sentences) if sentence
        ]
    return [*lines, ("", "", "")]
