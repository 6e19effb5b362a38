"""The match loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, Protocol, TypeVar

import numpy as np

from cardtable.games.errors import UsageError
from cardtable.games.events import Event
from cardtable.games.game import Table
from cardtable.games.jit import Floats
from cardtable.games.registry import GAMES, game_named
from cardtable.games.rulesets import RuleSet
from cardtable.matches.registry import ENGINES
from cardtable.matches.seating import bot_seed, deal_seed, entrant_at
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled, Entrant, entrant, told_apart

Rendered = TypeVar("Rendered")

# Games in a chunk of work. Each takes a fraction of a second, and less is not worth starting a process for.
_AT_THE_TABLE, _IN_KERNELS, _UNDER_TEST = 8, 1000, 200


class Sink(Protocol[Rendered]):
    """Takes each game's events in two steps: `render` runs in a worker, `keep` in the caller, in game order."""

    @property
    def render(self) -> Callable[[Sequence[Event]], Rendered]: ...

    def keep(self, rendered: Rendered) -> None: ...


@dataclass(frozen=True)
class Match:
    game: str
    rules: RuleSet
    entrants: tuple[Entrant, ...]
    seed: int

    @classmethod
    def between(cls, game: str, players: Sequence[str | Entrant], *, rules: str = "", seed: int = 0) -> "Match":
        """A match between players given by name, or as an `Entrant` with a bot of your own."""
        rule_set = game_named(game).rules(rules)
        if "players=" in rules and rule_set.players != len(players):
            raise UsageError(f"the rules say {rule_set.players} players, and {len(players)} were given")
        rule_set = replace(rule_set, players=len(players))
        entrants = [entrant(game, player) if isinstance(player, str) else player for player in players]
        return cls(game, rule_set, tuple(told_apart(entrants)), seed % 2**63)

    def play(
        self,
        games: int,
        *,
        sink: Sink[Any] | None = None,
        workers: Workers | None = None,
        progress: Callable[[int], None] | None = None,
        enough: Callable[[Floats], bool] | None = None,
    ) -> "Outcome":
        """Play the match's first `games` games. The result does not depend on the workers or the sink.

        `enough` is shown each mirrored deal's scores, by game and entrant, and may end the match there.
        """
        if games < 1:
            raise UsageError("a match needs at least one game")
        seats, score, rows = len(self.entrants), ENGINES[self.game].tallies.index("score"), []
        for tallies, rendered in self._chunks(games, sink, workers or Workers(1), quickly=enough is not None):
            for row, game in zip_longest(tallies, rendered):
                rows.append(row)
                if sink:
                    sink.keep(game)
                if enough and len(rows) % seats == 0 and enough(np.array(rows[-seats:])[:, :, score]):
                    return Outcome(self, np.array(rows))
            if progress:
                progress(len(rows))
        return Outcome(self, np.array(rows))

    def _chunks(
        self, games: int, sink: Sink[Any] | None, workers: Workers, quickly: bool
    ) -> Iterator[tuple[Floats, list[Any]]]:
        bundled = all(isinstance(one.new_bot, Bundled) for one in self.entrants)
        at_the_table = partial(self._at_the_table, sink.render if sink else None)
        work, size = (self._in_kernels, _IN_KERNELS) if bundled and not sink else (at_the_table, _AT_THE_TABLE)
        size = min(size, _UNDER_TEST if quickly else size) if bundled else 1  # other bots may think for long
        chunks = [range(first, min(first + size, games)) for first in range(1, games, size)]
        # The first game is played here, so that the workers find its kernels compiled.
        yield work(range(1))
        yield from workers.map(work, chunks) if len(chunks) > 1 else map(work, chunks)

    def play_game(self, index: int) -> Table[Any]:
        """Play one game of the match through views, and give the table as it ends."""
        seats = len(self.entrants)
        seated = [self.entrants[entrant_at(seat, index, seats)] for seat in range(seats)]
        bots = [one.new_bot(bot_seed(self.seed, index, seat)) for seat, one in enumerate(seated)]
        names = [one.name for one in seated]
        table = GAMES[self.game].table(self.rules, names, deal_seed(self.seed, index, seats), index)
        while not table.over:
            table.play(bots[table.to_move].choose(table.view(table.to_move)))
        return table

    def _blank_tallies(self, indices: range) -> Floats:
        return np.zeros((len(indices), len(self.entrants), len(ENGINES[self.game].tallies)))

    def _at_the_table(
        self, render: Callable[[Sequence[Event]], Any] | None, indices: range
    ) -> tuple[Floats, list[Any]]:
        tallies, rendered, seats = self._blank_tallies(indices), [], len(self.entrants)
        for row, index in zip(tallies, indices, strict=True):
            table = self.play_game(index)
            for seat in range(seats):
                row[entrant_at(seat, index, seats)] = ENGINES[self.game].tally(table.public, seat)
            if render:
                rendered.append(render(table.events))
        return tallies, rendered

    def _in_kernels(self, indices: range) -> tuple[Floats, list[Any]]:
        engine, tallies = ENGINES[self.game], self._blank_tallies(indices)
        bots = [one.new_bot for one in self.entrants if isinstance(one.new_bot, Bundled)]
        kinds, policies = np.array([bot.number for bot in bots]), np.array([bot.record for bot in bots])
        states = np.repeat(engine.new_state(self.rules), len(indices))
        for state, index, row in zip(states, indices, tallies, strict=True):
            engine.play_out(state, self.seed, index, kinds, policies, row)
        return tallies, []


@dataclass(frozen=True)
class Outcome:
    """`tallies` is indexed by game, entrant and tally."""

    match: Match
    tallies: Floats

    def __getitem__(self, tally: str) -> Floats:
        """One tally, by game and entrant."""
        return self.tallies[:, :, ENGINES[self.match.game].tallies.index(tally)]
