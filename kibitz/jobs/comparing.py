"""Setting up a comparison of two bots: who they are, and where the positions come from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant
from cardtable.runtime.errors import UsageError
from kibitz.jobs import matching
from logparse.tables import EventTables
from stats.logged_rules import AskedRules, choose_rules, recorded_rules
from stats.review import comparing
from stats.review.options import ReviewOptions
from stats.review.results import Review


def entrants(game: str, bots: Sequence[str | Entrant]) -> list[Entrant]:
    """The entrants for the bots. A parameter file by itself stands for `heuristic` with that file."""

    def entered(bot: str) -> Entrant:
        is_file = bot in ("bundled", "untuned") or (bot.lower().endswith((".toml", ".json")) and "@" not in bot)
        return replace(load_bot(game, f"heuristic@{bot}" if is_file else bot), name=bot)

    return [entered(bot) if isinstance(bot, str) else bot for bot in bots]


@contextmanager
def positions(
    paths: Sequence[Path],
    bots: Sequence[str] | None,
    games: Sequence[str],
    budget: float,
    seed: int,
    rules: AskedRules = "",
) -> Iterator[Sequence[Path]]:
    """The logs given, or else those of a match between the two bots, under the rules that they were tuned for."""
    if paths or not bots:
        yield paths
        return
    if not games:
        raise UsageError(f"with no logs, --compare needs --game: one of {', '.join(GAMES)}")
    with TemporaryDirectory(prefix="kibitz-") as folder:
        for game in games:
            text = (rules if isinstance(rules, str) else rules.get(game)) or _shared_rules(game, bots)
            seated = list(islice(cycle(entrants(game, bots)), GAMES[game].rules(text).players))
            match = Match.between(game, seated, rules=text, seed=seed)
            matching.play(match, comparing.games_to_compare(game, budget), Path(folder))
        yield [Path(folder)]


def _shared_rules(game: str, bots: Sequence[str]) -> str:
    """The rules in the bots' parameter files, if they record any."""
    recorded = sorted(set(recorded_rules(game, bots).values()))
    if len(recorded) > 1:
        raise UsageError(f"the two were tuned under different rules, {' and '.join(recorded)}: choose with --rules")
    return recorded[0] if recorded else ""


def compare(
    tables: Mapping[str, EventTables], bots: Sequence[str | Entrant], options: ReviewOptions, placed: bool = True
) -> dict[str, Review]:
    """Compare two bots in each game. Unless `placed`, the logs will not last, and no position is given a file."""
    seated = {game: entrants(game, bots) for game in tables}  # a wrong name fails before any long work
    if not placed:
        tables = {
            game: {name: rows.with_columns(file=pl.lit("")) for name, rows in its.items()}
            for game, its in tables.items()
        }
    chosen = choose_rules(tables, options.rules)
    return {game: comparing.compare(chosen[game], tables[game], seated[game], options) for game in tables}
