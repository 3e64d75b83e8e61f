"""Chains on the terminal."""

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
        for heading, steps in asides(each) if not number and not brief else ():
            console().print("\n".join([f"\n{heading}:", *(f"  {listed(step)}" for step in steps)]))
        closing = [f"Sound. {line(each.reason)}"] * (each.verdict == "sound") + [f"Scores: {figures(each)}"] * scores
        console().print("\n".join(["", *closing, *[f"Chain {each.id}"] * (each.method != "given")]))


def say_refusal(refusal: NoChain) -> None:
    say(str(refusal))
    for heading, steps in ("From the first story:", refusal.forward), ("Towards the last:", refusal.backward):
        say("\n".join([heading, *(f"  {listed(step)}" for step in steps)]))


def listed(step: Step) -> str:
    return line(f"{step.day}  {step.title} ({step.id})")


def _print_steps(chain: Chain, brief: bool, scores: bool) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    timeline = Table.grid(Column(style="cyan", no_wrap=True), Column(), Column(overflow="fold"), padding=(0, 1))
    for place, step in enumerate(chain.stories):
        timeline.add_row(step.day, "●", Text(line(step.title), "bold"))
        lines = [("", " · ".join(filter(None, [step.source, step.id, coverage(step) * scores])), "dim")]
        lines += [("", f"“{step.sentence}”", "italic")] * bool(step.sentence and not brief)
        for link in chain.links[place : place + 1]:
            lines += _link_lines(link, brief, scores)
        for mark, text, style in lines:
            timeline.add_row("", mark, Text(line(text), style))
    console().print(timeline)


def _link_lines(link: Link, brief: bool, scores: bool) -> list[tuple[str, str, str]]:
    """Each line's mark, text and style."""
    if brief:
        return [("↓", "WEAK LINK", "yellow")] * link.weak
    lines = [("↓", f"WEAK LINK. {link.reason}", "yellow") if link.weak else ("↓", link.reason, "green")]
    if scores:
        lines.append(("", grounds(link), "dim"))
        lines += [
            ("", f"{side} “{sentence}”", "dim italic") for side, sentence in zip("↑↓", link.sentences) if sentence
        ]
    return [*lines, ("", "", "")]
