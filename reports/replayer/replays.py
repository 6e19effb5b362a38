"""The hands that a page's replayer can step through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event, Seat
from cardtable.runtime.file_labels import label_of
from reports import replayer
from reports.pages.packing import packed
from reports.replayer.builder import EVERY_SEAT
from stats.review.grading import Mistake
from stats.review.hands import Hand
from stats.review.results import PlayerReview, Replay

MOST_BYTES = 2_500_000  # of mistakes' replays in a page
MOST_OTHER_BYTES = 1_200_000  # and of the others


@dataclass
class Replays:
    """The hands that a page can replay.

    Each of `hands` is packed by itself, so that only the one on view is ever unpacked. A link is the id of a replay at
    some step, or None once the page is full. `home` is the page to go back to.
    """

    anonymous: bool
    labels: Mapping[str, str]  # each file's name for publishing
    hands: list[str] = field(default_factory=list)
    _numbers: dict[tuple[str, int, int], int] = field(default_factory=dict)
    _mistakes_bytes: int = 0

    def link(self, coaching: PlayerReview, mistake: Mistake, home: str) -> str | None:
        """The link to the moment before a mistake."""
        key = home, mistake.hand_id, mistake.seat
        if key not in self._numbers and self._mistakes_bytes < MOST_BYTES:
            listed = [*(one for leak in coaching.leaks for one in leak.examples), *coaching.mistakes]
            slips = [one for one in listed if (one.hand_id, one.seat) == key[1:]]
            self._numbers[key] = self._add(coaching.replay_of(mistake), slips, home, coaching.player)
            self._mistakes_bytes += len(self.hands[-1])
        return f"replay-{self._numbers[key]}-{mistake.step}" if key in self._numbers else None

    def link_to_hand(self, hand: Hand | None, seat: int, home: str = "", name: str = "") -> str | None:
        """The link to the start of a hand."""
        if not hand or sum(map(len, self.hands)) - self._mistakes_bytes > MOST_OTHER_BYTES:
            return None
        return f"replay-{self._add(Replay(hand, seat, ()), (), home, name or hand.players[seat])}-0"

    def _add(self, replay: Replay, mistakes: Sequence[Mistake], home: str, name: str) -> int:
        self.hands.append(packed(self._described(replay, mistakes) | {"home": home, "player": name}))
        return len(self.hands) - 1

    def _described(self, replay: Replay, mistakes: Sequence[Mistake]) -> dict[str, object]:
        hand, deal = replay.hand, replay.hand.deal
        totals = hand.totals if any(hand.totals) else ()
        events = _told_apart(hand)
        own, everyone = (replayer.frames(hand.game, events, seats, totals) for seats in ({replay.seat}, EVERY_SEAT))
        card_chances = {
            chances_then.step: {
                seat: {"chances": list(map(_percent, chances)), "held": chances_then.held[seat]}
                for seat, chances in chances_then.chances.items()
            }
            for chances_then in replay.card_chances
        }
        told = ("played", "better", "cost", "high", "unit", "reason", "alternatives")
        return {
            "title": GAMES[hand.game].title,
            "place": ""
            if self.anonymous or not deal.file
            else f"{self.labels.get(deal.file, label_of(deal.file))}, from line {deal.line}",
            "seat": replay.seat,
            "frames": [
                {"step": mine.step, "own": mine.scene, "all": full.scene, "told": mine.lines, "lines": full.lines}
                for mine, full in zip(own, everyone, strict=True)
            ],
            "card_chances": card_chances,
            "mistakes": {one.step: {name: getattr(one, name) for name in told} for one in mistakes},
        }


def _percent(chance: float) -> int:
    """A chance in whole percent, with 100 kept for what is certain."""
    return 100 if chance == 1 else min(round(100 * chance), 99)


def _told_apart(hand: Hand) -> list[Event]:
    """The hand's events, with a number after each name that seats share."""
    names = hand.players
    return [
        replace(one, player=f"{one.player}#{one.seat}")
        if isinstance(one, Seat) and names.count(one.player) > 1
        else one
        for one in hand.events
    ]
