"""Reading logs in two passes: `scan` turns files into transcripts, and `Corpus.replay` those into event tables."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Protocol, TypeAlias, TypeVar

import polars as pl

from cardtable.runtime.jit.interpreting import as_python_if_quick
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.scratch import scratch_folder
from cardtable.runtime.writing import locked, refuse_overwriting
from logparse.files.blocks import blocks_of
from logparse.formats.interface import GAME_LOGS
from logparse.formats.registry import Formats
from logparse.games import penalties
from logparse.pipeline import names
from logparse.pipeline.batches import Batch, plan_batches
from logparse.pipeline.inputs import Inputs
from logparse.pipeline.joined import taken_apart
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.parts import Job, Part, plan_jobs
from logparse.pipeline.problems import Diagnostics
from logparse.pipeline.sources import Source
from logparse.tables import EventTables, LazyEventTables

Chunk = TypeVar("Chunk")
Answer = TypeVar("Answer")
Paths: TypeAlias = Iterable[str | os.PathLike[str]]

# Below these, starting processes costs more than it saves.
_WORTH_SHARING_BYTES, _WORTH_SHARING_HANDS = 24 << 20, 100_000
_BYTES_A_SECOND = 10**7  # that the parsers' kernels get through as plain Python


class Mapper(Protocol):
    def __call__(self, work: Callable[[Chunk], Answer], chunks: Iterable[Chunk], /) -> Iterator[Answer]: ...


@dataclass(frozen=True)
class Options:
    """The options of a reading. `aliases` renames players. `map` may spread the work over processes.

    `rules` are, by game, those of the logs that do not state their own.
    """

    formats: Formats = field(default_factory=Formats)
    aliases: Mapping[str, str] = field(default_factory=dict)
    map: Mapper = map
    progress: Progress = quietly
    rules: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Corpus:
    """The transcripts of some logs, on disk and ready to replay.

    `inputs` are the files and stores that no output may replace. `fresh` counts the sources read this time.
    """

    sources: Sequence[Source]
    parts: Sequence[Part]
    diagnostics: Diagnostics
    inputs: Sequence[Path]
    fresh: int
    options: Options
    scratch: Path
    stored: Collection[str]  # the names of the sources that a store held

    def hands(self, game: str) -> int:
        """How many hands the transcripts have, before any is found to be a copy or broken."""
        return sum(part.hands for part in self.parts if part.game == game)

    def replay(
        self, consume: Callable[[str, EventTables], Answer], keep: Callable[[Answer], None] | None = None
    ) -> tuple[dict[str, list[Answer]], Ledger]:
        """Give each batch's tables to `consume`, which may run in another process.

        Its answers are returned by game or, so that they need not all be held, handed to `keep` as they come.
        """
        by_game = [[part for part in self.parts if part.game == game] for game in GAME_LOGS]
        # The games take turns, so that on a first run each worker compiles another's kernels.
        turns = zip_longest(*(plan_batches(parts) for parts in by_game if parts))
        batches = [batch for turn in turns for batch in turn if batch]
        file_names = [source.name for source in self.sources]
        work = partial(_replay, file_names, self._aliases(), self._namesakes(), self.options.rules, consume)
        share = sum(part.hands for part in self.parts) > _WORTH_SHARING_HANDS or len(batches) > 8
        seconds = sum(part.hands * GAME_LOGS[part.game].seconds_a_hand for part in self.parts)
        diagnostics, answers = Diagnostics(), {}  # type: ignore[var-annotated]
        diagnostics.absorb(self.diagnostics)
        for done, (game, answer, found) in enumerate(_mapped(work, batches, self.options, share, seconds), 1):
            diagnostics.absorb(found)
            if answer and keep:
                keep(answer[0])
            elif answer:
                answers.setdefault(game, []).extend(answer)
            self.options.progress("Replaying hands", done, len(batches))
        return answers, Ledger.of(self.sources, diagnostics, self.options.formats, self.stored)

    def _aliases(self) -> dict[str, str]:
        """The user's aliases, and one name for each player whom the logs give several. Any of those may be aliased."""
        given = {names.composed(old): names.composed(new) for old, new in self.options.aliases.items()}
        usual: dict[str, str] = {}
        for game in {part.game for part in self.parts}:
            if find := GAME_LOGS[game].usual_names:
                usual |= find(self._seatings(game))
        given = {usual[old]: new for old, new in given.items() if old in usual} | given
        return given | {name: given.get(one, one) for name, one in usual.items()}

    def _namesakes(self) -> set[str]:
        """The names that stand for several players, but for those that the user has aliased, and so joined."""
        games = {part.game for part in self.parts if GAME_LOGS[part.game].usual_names}
        found = {name for game in games for name in GAME_LOGS[game].namesakes(self._seatings(game))}
        return found - set(map(names.composed, self.options.aliases))

    def _seatings(self, game: str) -> list[tuple[pl.LazyFrame, pl.LazyFrame]]:
        return [(part.frame("hands"), part.frame("seats")) for part in self.parts if part.game == game]


@contextmanager
def scan(
    paths: Paths, options: Options | None = None, *, store: Path | None = None, prune: bool = False
) -> Iterator[Corpus]:
    """Transcribe the logs under `paths`.

    What `store` already holds of unchanged files is used in place of reading them. Its other files stay in the
    corpus too, unless `prune` is set. No other command can write to the store until the block ends.
    """
    options, paths = options or Options(), list(paths)
    if store:
        refuse_overwriting(store, map(Path, paths))
    with locked(store) if store else nullcontext(), scratch_folder() as scratch:
        gathered = Inputs(options.formats, scratch, options.progress).gather(paths, store, prune)
        fresh = [(number, one) for number, one in enumerate(gathered.sources) if one.status == "read" and one.blocks]
        stored = {one.name for one in gathered.sources if one.format and not one.blocks}
        for number, source in fresh:
            cuts = options.formats[source.format].cuts
            source.blocks = list(blocks_of(source.blocks[0], cuts, scratch / f"plain-{number}"))
        suspects = _parse(fresh, gathered, options, scratch / "part")
        layouts = {n: taken_apart(gathered.sources[n], options.formats, scratch / f"joined-{n}") for n in suspects}
        joined = {number: its for number, its in sorted(layouts.items()) if len(its) > 1}
        gathered.forget_transcripts(joined)
        # A format tells the logs in one job apart by their sources, so each source's layouts take turns.
        for turn, some in enumerate(zip_longest(*joined.values())):
            _parse(
                [one for one in zip(joined, some, strict=True) if one[1]], gathered, options, scratch / f"turn-{turn}"
            )
        gathered.count_each_once()
        parsed = sum(source.status == "read" for _, source in fresh)
        yield Corpus(
            gathered.sources,
            gathered.parts,
            gathered.diagnostics,
            [*gathered.inputs, *options.formats.plugins],
            parsed,
            options,
            scratch,
            stored,
        )


def _parse(sources: list[tuple[int, Source]], gathered: Inputs, options: Options, stem: Path) -> set[int]:
    """Add the sources' transcripts and problems to `gathered`. Gives those that may be several logs joined."""
    jobs, joined = plan_jobs(sources, options.formats, stem), set()
    size = sum(job.size for job in jobs)
    share, seconds = size > _WORTH_SHARING_BYTES, size / _BYTES_A_SECOND
    for done, parsed in enumerate(_mapped(Job.run, jobs, options, share, seconds), 1):
        gathered.parts += parsed.parts
        gathered.diagnostics.absorb(parsed.diagnostics)
        joined |= parsed.joined
        options.progress("Parsing logs", done, len(jobs))
    return joined


def _mapped(
    work: Callable[[Chunk], Answer], chunks: Sequence[Chunk], options: Options, share: bool, seconds: float
) -> Iterator[Answer]:
    work = partial(as_python_if_quick, seconds, work)
    return options.map(work, chunks) if share else map(work, chunks)


def _replay(
    file_names: list[str],
    aliases: Mapping[str, str],
    namesakes: set[str],
    rules: Mapping[str, str],
    consume: Callable[[str, EventTables], Answer],
    batch: Batch,
) -> tuple[str, list[Answer], Diagnostics]:
    game, diagnostics = batch.home.game, Diagnostics()
    transcript, files = batch.load(), pl.Series(file_names, dtype=pl.Categorical)
    if transcript["hands"].is_empty():  # all were from sources that have been set aside
        return game, [], diagnostics
    transcript = GAME_LOGS[game].told_apart(transcript, namesakes) if namesakes else transcript
    transcript = GAME_LOGS[game].under_rules(transcript, rules[game]) if rules.get(game) else transcript
    own, given = GAME_LOGS[game].replay(transcript, files, diagnostics), transcript["penalties"]
    builders = {name: partial(own.__getitem__, name) for name in own}
    tables = LazyEventTables(**builders, penalties=lambda: penalties.tabulate(given, own["deals"], files))

    def finished(name: str) -> pl.DataFrame:
        rows = tables[name].with_columns(pl.col("^(hand|game)_id$") + batch.first_id)
        return rows.with_columns(pl.col("player").replace(aliases)) if aliases and "player" in rows else rows

    any_read = any(what == "read" for _, what in diagnostics.counts)
    answers = [consume(game, LazyEventTables(**{name: partial(finished, name) for name in tables}))] if any_read else []
    return game, answers, diagnostics
