"""`detect`: analyse what is pending, and save it in one step."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from storygraph.errors import InputError, UsageError
from storygraph.model.corpus import Corpus
from storygraph.model.header import Totals
from storygraph.model.progress import Progress, silent
from storygraph.model.settings import Reduction, Scheme, Settings
from storygraph.model.views import event_id
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session, log

if TYPE_CHECKING:
    from storygraph.model.analysis import Analysis


@dataclass(frozen=True)
class Detection:
    analysed: int  # stories, in this run
    new_events: list[str]  # ids
    events: int  # in the whole store
    concepts: int


class Detecting(Session):
    def detect(
        self,
        *,
        rebuild: bool = False,
        scheme: Scheme | None = None,
        reduce: Reduction | None = None,
        proportion: float | None = None,
        topics: int | None = None,
        sweeps: int | None = None,
        threshold: float | None = None,
        online: bool | None = None,
        progress: Progress = silent,
    ) -> Detection:
        """Find topics, events, first stories and concepts for the stories not yet analysed.

        A setting left out is the one that the store remembers. Changing one takes `rebuild`.
        """
        asked = {"scheme": scheme, "reduce": reduce, "proportion": proportion, "topics": topics}
        asked |= {"sweeps": sweeps, "threshold": threshold, "online": online}
        asked = {name: value for name, value in asked.items() if value is not None}
        with self.reading() as snapshot:
            _ = snapshot.corpus  # an empty store is refused before a file is made for it
        with self.writing() as snapshot:
            header = snapshot.header
            settings = _settings(header.settings, asked, rebuild)
            analysed = header.totals.stories if rebuild else header.totals.pending
            if not analysed:
                return Detection(0, [], header.totals.events, header.totals.concepts)
            _require_words(snapshot.corpus)
            known = snapshot.column("analysis.last_event") if snapshot.is_analysed else 0
            analysis = _analyse(snapshot, settings, rebuild, progress)
            progress("Saving", 3, 4)
            totals = analysed_totals(header.totals, analysis)
            snapshot.save(replace(header, settings=settings, totals=totals), analysis=analysis)
        new_events = [event_id(number) for number in range(known + 1, analysis.last_event + 1)]
        return Detection(analysed, new_events, totals.events, totals.concepts)


def _analyse(snapshot: Snapshot, settings: Settings, rebuild: bool, progress: Progress) -> "Analysis":
    progress("Counting words", 0, 4)
    from storygraph.chains.lattice import key_terms
    from storygraph.events import detection
    from storygraph.model.sparse import overlay

    corpus, previous = snapshot.corpus, snapshot.analysis if snapshot.is_analysed else None
    analysis = replace(previous) if previous and not rebuild else detection.unanalysed(corpus, settings, previous)
    rows = detection.count(corpus, analysis, settings)
    # Older stories keep their key terms until a refit, so the lattice changes little. A stream has no refits.
    keyed = np.arange(len(corpus)) if settings.online else rows
    chosen = key_terms(analysis.counts[keyed], analysis.df, len(corpus), corpus.is_word)
    analysis.key_terms = overlay(analysis.key_terms, keyed, chosen)
    with ThreadPoolExecutor(1) as beside:
        mining = beside.submit(mine_lattice, corpus, analysis)
        progress("Fitting topics", 1, 4)
        detection.weigh(analysis, rows, settings)
        progress("Finding events", 2, 4)
        detection.cluster(corpus, analysis, settings)
        mining.result()
    return analysis


def mine_lattice(corpus: Corpus, analysis: "Analysis") -> None:
    from storygraph.chains.lattice import build_lattice
    from storygraph.model.sparse import select

    originals = np.repeat(corpus.copy_of < 0, np.diff(analysis.key_terms.indptr))
    analysis.lattice = build_lattice(select(analysis.key_terms, originals))


def analysed_totals(totals: Totals, analysis: "Analysis") -> Totals:
    sizes = analysis.event_sizes
    return replace(
        totals, events=int(np.count_nonzero(sizes[1:])), concepts=len(analysis.lattice.support), pending=int(sizes[0])
    )


def _settings(remembered: Settings | None, asked: dict[str, Any], rebuild: bool) -> Settings:
    base = remembered or Settings()
    changed = [name for name, value in asked.items() if value != getattr(base, name)]
    # A threshold belongs to its scheme, and a proportion to its strategy.
    followers = {"scheme": "threshold", "reduce": "proportion"}
    stale: dict[str, Any] = {followers[name]: None for name in changed if name in followers}
    settings = replace(base, **stale | asked)
    if remembered and changed and not rebuild:
        was = ", ".join(f"--{name} {'default' if (old := getattr(base, name)) is None else old}" for name in changed)
        raise UsageError(
            f"This store was analysed with {was}. Add --rebuild to analyse every story with the new setting."
        )
    return settings


def _require_words(corpus: Corpus) -> None:
    from storygraph.text.tokens import unsplit

    count = int(unsplit(corpus).sum())
    cause = (
        f"{count:,} of the {len(corpus):,} stories are in a script without spaces between words (such as Chinese, "
        "Japanese or Thai), which storygraph cannot split"
    )
    if 2 * count > len(corpus):
        raise InputError(f"{cause}, so their events would be meaningless. Translate them, or remove them.")
    if count:
        log.warning(f"{cause}. Each is left as an event of its own.")
