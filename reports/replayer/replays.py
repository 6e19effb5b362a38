"""The hands that the report's replayer can step through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event, Seat
from reports import replayer
from reports.pages.packing import packed
from reports.replayer.builder import EVERY_SEAT
from stats.review.grading import Mistake
from stats.review.hands import Hand
from stats.review.results import PlayerReview, Replay

MOST_REPLAYS = 400  # in a page, at about 8 kB each


@dataclass
class Replays:
    """The hands that a report can replay.

    Each of `hands` is packed by itself, so that only the one on view is ever unpacked.
    """

    anonymous: bool
    labels: Mapping[str, str]  # each file's name for publishing
    hands: list[str] = field(default_factory=list)
    _numbers: dict[tuple[str, str, int, int], int] = field(default_factory=dict)

    def link(self, coaching: PlayerReview, mistake: Mistake, home: str) -> str | None:
        """The id of the replay, at the moment before the mistake. `home` is the page to go back to."""
        key = mistake.game, coaching.player, mistake.hand_id, mistake.seat
        if key not in self._numbers and len(self.hands) < MOST_REPLAYS:
            replay = next(one for one in coaching.replays if (one.hand.deal.hand_id, one.seat) == key[2:])
            slips = [one for one in coaching.mistakes if (one.hand_id, one.seat) == key[2:]]
            self._numbers[key] = len(self.hands)
            self.hands.append(packed(self._described(replay, slips) | {"home": home, "player": coaching.player}))
        return f"replay-{self._numbers[key]}-{mistake.step}" if key in self._numbers else None

    def _described(self, replay: Replay, mistakes: Sequence[Mistake]) -> dict[str, Any]:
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
        told = ("played", "better", "cost", "high", "unit", "reason")
        return {
            "title": GAMES[hand.game].title,
            "place": "" if self.anonymous or not deal.file else f"{self.labels[deal.file]}, from line {deal.line}",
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
