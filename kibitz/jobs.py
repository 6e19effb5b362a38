"""The work behind the commands, free of any terminal."""

import secrets
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.matches.workers import Workers
from logparse.corpus import Corpus
from logparse.format import Naming
from logparse.ledger import Ledger
from logparse.log_folder import LogFolder, check_writable
from logparse.names import FIELD
from logparse.reading import joined
from logparse.registry import Formats
from logparse.store import Store, TableSaver
from logparse.tables import Tables
from stats.registry import ANALYSES
from stats.review.effort import Effort
from stats.review.results import Review
from stats.review.reviewer import review
from stats.selection import sample
from stats.sequential import SequentialTest
from stats.standings import Standings
from stats.summary import Summary, Tallier, Tally, summaries

# How many hands are kept in memory, in multiples of each game's `most_hands_fitted`. Past that, games are sampled.
ROOM_TO_FIT, ROOM_TO_EVALUATE = 1, 5


@dataclass(frozen=True)
class Study:
    """What one pass over the logs gave, by game."""

    ledger: Ledger
    hands: Mapping[str, int]
    summaries: Mapping[str, Summary]
    samples: Mapping[str, Tables]


class _Yield(NamedTuple):
    hands: int
    tally: Tally | None
    sample: Tables
    saved: dict[str, Path]


@dataclass(frozen=True)
class _Pass:
    tallier: Tallier | None
    shares: Mapping[str, float]
    saver: TableSaver | None

    def __call__(self, game: str, tables: Tables) -> _Yield:
        return _Yield(
            len(tables["deals"]),
            self.tallier(game, tables) if self.tallier else None,
            self._sample(game, tables) if self.shares[game] else {},
            self.saver(game, tables) if self.saver else {},
        )

    def _sample(self, game: str, tables: Tables) -> Tables:
        """Of the chosen hands, as many as the whole batch is allowed."""
        chosen = self.tallier.selection.apply(game, tables) if self.tallier else tables
        if chosen is None:
            return {}
        return dict(sample(chosen, self.shares[game] * len(tables["deals"]) / len(chosen["deals"])))


def study(corpus: Corpus, tallier: Tallier | None = None, *, room: int = 0, store: Store | None = None) -> Study:
    """Replay the corpus once, for all that is wanted of it. The store is left alone if no hand is usable."""
    shares = {game: room * one.most_hands_fitted / max(corpus.hands(game), 1) for game, one in ANALYSES.items()}
    tallier = tallier and replace(tallier, hands={game: corpus.hands(game) for game in ANALYSES})
    yields, ledger = corpus.replay(_Pass(tallier, shares, store.saver if store else None))
    if store and yields:
        store.save({game: [one.saved for one in batches] for game, batches in yields.items()})
    return Study(
        ledger,
        {game: sum(one.hands for one in batches) for game, batches in yields.items()},
        summaries({game: [one.tally for one in batches] for game, batches in yields.items()}),
        {
            game: joined(samples)
            for game, batches in yields.items()
            if (samples := [b.sample for b in batches if b.sample])
        },
    )


def reviews(study: Study, effort: Effort, players: Sequence[str] = ()) -> dict[str, Review]:
    """None with no budget."""
    counts = {game: dict(summary.counts.select("player", "hands").rows()) for game, summary in study.summaries.items()}
    return review(study.samples, effort, players, counts) if effort.budget else {}


def pseudonyms(corpus: Corpus) -> dict[str, str]:
    """`Player 1` for the one with the most hands, and so on."""
    counts, _ = corpus.replay(_hands_by_player)
    hands = sum((one for batches in counts.values() for one in batches), Counter[str]())
    # Ties go by chance, as the alphabet would give something away.
    names = sorted(set(hands) - {FIELD}, key=lambda name: (-hands[name], secrets.randbits(32)))
    return {name: f"Player {place}" for place, name in enumerate(names, 1)}


def renamed(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    aliases = {**names, **{old: names.get(new, new) for old, new in corpus.options.aliases.items()}}
    return replace(corpus, options=replace(corpus.options, aliases=aliases))


def _hands_by_player(_game: str, tables: Tables) -> Counter[str]:
    return Counter(dict(tables["seats"]["player"].value_counts().rows()))


def play(
    match: Match,
    games: int,
    logs: Path | None = None,
    log_format: str = "kibitz",
    formats: Formats | None = None,
    workers: Workers | None = None,
    progress: Callable[[int], None] | None = None,
    sprt: bool = False,
) -> tuple[Standings, list[Path]]:
    """The standings, and the log files written."""
    folder = _log_folder(match, logs, formats or Formats(), log_format) if logs else None
    test = SequentialTest() if sprt else None
    with folder or nullcontext():
        outcome = match.play(
            games, sink=folder, workers=workers, progress=progress, enough=test.after_deal if test else None
        )
    return Standings.of(outcome, test), folder.files if folder else []


def rules_for(game: str, rules: str, log_format: str, formats: Formats) -> str:
    """With no rules asked for, a format that holds only one rule set picks it."""
    return rules or formats[log_format].games.get(game) or ""


def _log_folder(match: Match, folder: Path, formats: Formats, log_format: str) -> LogFolder:
    rules, players = GAMES[match.game].describe(match.rules), tuple(one.name for one in match.entrants)
    check_writable(formats[log_format], match.game, rules)
    # Not the clock, so that a seed gives the same bytes; but apart for each match, so that its hands never merge.
    mark = zlib.crc32(repr((players, rules, match.seed)).encode())
    note = f"Generated by `kibitz match`, with seed {match.seed}."
    naming = Naming(f"{match.game}-{match.seed}-{mark:08x}", players, 10**9 + mark % (5 * 10**8), note)
    return LogFolder(folder, formats, log_format, naming)
