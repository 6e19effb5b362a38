"""The one pass over the logs with which each analysis starts."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cardtable.games.registry import GAMES
from logparse.pipeline.corpus import Corpus
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.names import FIELD
from logparse.pipeline.reading import joined
from logparse.store.writer import Store, TableSaver
from logparse.tables import Tables
from stats.review.game_review import review
from stats.review.options import Effort
from stats.review.results import Review
from stats.summary.analysis import ANALYSES
from stats.summary.selection import sample
from stats.summary.summaries import Summary, Tallier, Tally, summaries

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
    hands: Mapping[str, int]  # of each game, in all the batches
    room: int
    saver: TableSaver | None

    def __call__(self, game: str, tables: Tables) -> _Yield:
        hands, saved = len(tables["deals"]), self.saver(game, tables) if self.saver else {}
        chosen = self.tallier.selection.apply(game, tables) if self.tallier else tables
        if chosen is None:
            return _Yield(hands, None, {}, saved)
        # Under a selection the hands that remain may be few, however many there were.
        among = self.hands[game] if chosen is tables else 0
        tally = self.tallier.of_chosen(game, chosen, among) if self.tallier else None
        return _Yield(hands, tally, self._sample(game, chosen, hands) if self.room else {}, saved)

    def _sample(self, game: str, chosen: Tables, hands: int) -> Tables:
        """Of the chosen hands, as many as the whole batch of `hands` is allowed."""
        allowed = self.room * ANALYSES[game].most_hands_fitted * hands / self.hands[game]
        return dict(sample(chosen, allowed / len(chosen["deals"])))


def study(corpus: Corpus, tallier: Tallier | None = None, *, room: int = 0, store: Store | None = None) -> Study:
    """Replay the corpus once, for all that is wanted of it. The store is left alone if no hand is usable."""
    hands = {game: corpus.hands(game) for game in GAMES}
    yields, ledger = corpus.replay(_Pass(tallier, hands, room, store.saver if store else None))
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
    counts = {game: summary.hands_of for game, summary in study.summaries.items()}
    return review(study.samples, effort, players, counts) if effort.budget else {}


def pseudonyms(corpus: Corpus) -> dict[str, str]:
    """`Player 1` for the one with the most hands, and so on."""
    hands = hands_by_player(corpus)
    # Ties go by chance, as the alphabet would give something away.
    names = sorted(set(hands) - {FIELD}, key=lambda name: (-hands[name], secrets.randbits(32)))
    return {name: f"Player {place}" for place, name in enumerate(names, 1)}


def renamed(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    aliases = {**names, **{old: names.get(new, new) for old, new in corpus.options.aliases.items()}}
    return replace(corpus, options=replace(corpus.options, aliases=aliases))


def hands_by_player(corpus: Corpus) -> Counter[str]:
    counts, _ = corpus.replay(_hands_by_player)
    return sum((one for batches in counts.values() for one in batches), Counter[str]())


def _hands_by_player(_game: str, tables: Tables) -> Counter[str]:
    return Counter(dict(tables["seats"]["player"].value_counts().rows()))
