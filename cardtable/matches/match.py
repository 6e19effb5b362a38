"""The match loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, starmap, zip_longest
from typing import NamedTuple, Protocol, TypeVar, cast

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.matches.bot_names import name_and_bot, public_names
from cardtable.matches.bot_specs import load_bot, rules_for_players
from cardtable.matches.engine import ENGINES
from cardtable.matches.forfeits import Forfeit, forfeits_at, tallies_at
from cardtable.matches.programs.limits import Limits
from cardtable.matches.seated_bots import SeatedBots
from cardtable.matches.seating import bot_seed, deal_seed, entrant_at, fresh_memories
from cardtable.players.entrants import Bundled, Entrant, distinct
from cardtable.players.roster import ROSTERS
from cardtable.rules.events import Event
from cardtable.rules.game import Table
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.records import Floats
from cardtable.runtime.workers import Workers

Rendered = TypeVar("Rendered")

# Games in a chunk of work. Each takes a fraction of a second, and less is not worth starting a process for.
_AT_THE_TABLE, _IN_KERNELS, _UNDER_TEST = 8, 1000, 200


class Sink(Protocol[Rendered]):
    """Where a match's games go. `render` runs in a worker, and `keep` in the caller, in the order of the games."""

    @property
    def render(self) -> Callable[[Sequence[Event]], Rendered]: ...

    def keep(self, rendered: Rendered) -> None: ...


@dataclass(frozen=True)
class Match:
    """A match's game, rules, entrants and seed, which together decide every deal and seating.

    The entrants have the names that logs and the other bots know. `given_names` are theirs in the match's result.
    """

    game: str
    rules: RuleSet
    entrants: tuple[Entrant, ...]
    seed: int
    given_names: tuple[str, ...] = ()

    @classmethod
    def between(
        cls,
        game: str,
        players: Sequence[str | Entrant],
        *,
        rules: str = "",
        seed: int = 0,
        limits: Limits | None = None,
    ) -> "Match":
        """A match between players given as `BOT` or `NAME=BOT`, or as an `Entrant` whose bot runs in this process."""
        rule_set = rules_for_players(game, rules, len(players))

        def entered(name: str, bot: str) -> Entrant:
            return replace(load_bot(game, bot, limits), name=name)

        entrants = [entered(*name_and_bot(one)) if isinstance(one, str) else one for one in players]
        names = [one.name for one in entrants]
        renamed = (replace(one, name=name) for one, name in zip(entrants, public_names(names), strict=True))
        return cls(game, rule_set, tuple(renamed), seed % 2**63, tuple(distinct(names)))

    def given_name(self, name: str) -> str:
        return self.given_names[[one.name for one in self.entrants].index(name)] if self.given_names else name

    def play(
        self,
        games: int,
        *,
        sink: Sink[Rendered] | None = None,
        workers: Workers | None = None,
        progress: Callable[[int], None] | None = None,
        enough: Callable[[Floats], bool] | None = None,
    ) -> "Outcome":
        """Play the match's first `games` games. The result does not depend on the workers or the sink.

        `enough` is shown each mirrored deal's scores, by game and entrant, and may end the match there.
        """
        if games < 1:
            raise UsageError("a match needs at least one game")
        seats, score = len(self.entrants), ENGINES[self.game].tallies.index("score")
        rows: list[Floats] = []
        forfeits: list[Forfeit] = []
        early: dict[int, _Played] = {}  # a block's rotations are played one after another, and kept deal by deal
        for chunk in self._chunks(games, sink, workers or Workers(1), quickly=enough is not None):
            early.update(chunk.by_index())
            forfeits += chunk.forfeits
            while played := early.pop(len(rows), None):
                rows.append(played.tallies)
                if sink:
                    sink.keep(cast(Rendered, played.rendered))
                if enough and len(rows) % seats == 0 and enough(np.array(rows[-seats:])[:, :, score]):
                    return Outcome(self, np.array(rows), sorted(one for one in forfeits if one.game < len(rows)))
            if progress:
                progress(len(rows) + len(early))
        return Outcome(self, np.array(rows), sorted(forfeits))

    def _chunks(self, games: int, sink: Sink[Rendered] | None, workers: Workers, quickly: bool) -> Iterator["_Chunk"]:
        bundled = all(isinstance(one.new_bot, Bundled) for one in self.entrants)
        compiled = bundled and ENGINES[self.game].compiled
        at_the_table = partial(self._at_the_table, sink.render if sink else None)
        work, size = (self._in_kernels, _IN_KERNELS) if compiled and not sink else (at_the_table, _AT_THE_TABLE)
        size = min(size, _UNDER_TEST if quickly else size) if bundled else 1  # other bots may think for long
        size, game_series = -(-size // ENGINES[self.game].block), self.game_series(games)
        # The first is played here, so that the workers find its kernels compiled.
        yield work([next(game_series)])
        chunks = iter(lambda: list(islice(game_series, size)), [])
        ahead = list(islice(chunks, 2))
        yield from workers.map(work, chain(ahead, chunks)) if len(ahead) > 1 else map(work, ahead)

    def game_series(self, games: int) -> Iterator[range]:
        """The indices of each series of games that one set of bots plays: a block of deals, in one rotation."""
        seats = len(self.entrants)
        span = ENGINES[self.game].block * seats
        for start in range(0, games, span):
            end = min(start + span, games)
            yield from (range(first, end, seats) for first in range(start, min(start + seats, end)))

    def play_series(self, indices: range) -> Iterator[Table]:
        """Play a series of games through views, and yield each table as it ends."""
        seats = len(self.entrants)
        seated = [self.entrants[entrant_at(seat, indices[0], seats)] for seat in range(seats)]
        seeds, names = [bot_seed(self.seed, indices[0], seat) for seat in range(seats)], [one.name for one in seated]
        with SeatedBots(self.game, self.rules, seated, seeds) as bots:
            for index in indices:
                table = GAMES[self.game].table(self.rules, names, deal_seed(self.seed, index, seats), index)
                bots.play(table)
                yield table

    def play_game(self, index: int) -> Table:
        """One game of the match, as it ends. The earlier games of its series are played first."""
        seats = len(self.entrants)
        first = index - index // seats % ENGINES[self.game].block * seats
        *_, table = self.play_series(range(first, index + 1, seats))
        return table

    def _blank_chunk(self, game_series: Sequence[range]) -> "_Chunk":
        indices = list(chain.from_iterable(game_series))
        return _Chunk(indices, np.zeros((len(indices), len(self.entrants), len(ENGINES[self.game].tallies))), [], [])

    def _at_the_table(
        self, render: Callable[[Sequence[Event]], object] | None, game_series: Sequence[range]
    ) -> "_Chunk":
        chunk, seats = self._blank_chunk(game_series), len(self.entrants)
        for row, table in zip(chunk.tallies, chain.from_iterable(map(self.play_series, game_series)), strict=True):
            row[[entrant_at(seat, table.game_id, seats) for seat in range(seats)]] = tallies_at(self.game, table)
            chunk.forfeits.extend(forfeits_at(table))
            if render:
                chunk.rendered.append(render(table.events))
        return chunk

    def _in_kernels(self, game_series: Sequence[range]) -> "_Chunk":
        loop, chunk = ENGINES[self.game].compiled, self._blank_chunk(game_series)
        assert loop
        size = ROSTERS[self.game].memory_size
        bots = [one.new_bot for one in self.entrants if isinstance(one.new_bot, Bundled)]
        kinds, policies = np.array([bot.number for bot in bots]), np.array([bot.record for bot in bots])
        states = loop.state_type.array(len(chunk.indices))
        states["public"]["rules"] = self.rules.record()
        blanks = zip(states, chunk.tallies, strict=True)
        for indices in game_series:
            memories = fresh_memories(self.seed, indices[0], len(bots), size)
            for index, (state, row) in zip(indices, blanks, strict=False):
                loop.play_out(state, self.seed, index, kinds, policies, memories, row)
        return chunk


class _Played(NamedTuple):
    tallies: Floats
    rendered: object  # what the sink made of the game


class _Chunk(NamedTuple):
    indices: list[int]
    tallies: Floats
    rendered: list[object]
    forfeits: list[Forfeit]

    def by_index(self) -> Iterator[tuple[int, _Played]]:
        return zip(self.indices, starmap(_Played, zip_longest(self.tallies, self.rendered)), strict=True)


@dataclass(frozen=True)
class Outcome:
    """A match's results. `tallies` is indexed by game, entrant and tally."""

    match: Match
    tallies: Floats
    forfeits: Sequence[Forfeit] = ()

    def __getitem__(self, tally: str) -> Floats:
        """One tally, by game and entrant."""
        return self.tallies[:, :, ENGINES[self.match.game].tallies.index(tally)]
