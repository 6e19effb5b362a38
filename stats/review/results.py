"""What a review finds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from cardtable.runtime.wording import counted
from stats.estimation.estimates import Estimate, Measure
from stats.logged_rules import ChosenRules
from stats.review.advice import ClaimResult
from stats.review.coach import COACHES, Unit
from stats.review.fairness import FALSE_ALARMS, Check
from stats.review.grading import CardChances, Mistake
from stats.review.hands import Hand
from stats.review.leaks import Leak
from stats.review.luck import LuckAndSkill

FEWEST_DECISIONS = 20  # for a headline


@dataclass(frozen=True)
class Replay:
    """A hand to be gone through from one seat."""

    hand: Hand
    seat: int
    card_chances: Sequence[CardChances]


@dataclass(frozen=True)
class PlayerReview:
    """A player's moves against the `rival`'s, in `graded` of its `hands`. `cost` is that of them all, in a game.

    The log does not allow `ungradable` of the hands to be graded. `exploits` are sound moves that others would
    better against these opponents alone.
    """

    player: str
    rival: str
    hands: int
    graded: int
    decisions: int
    agreement: Estimate
    against_clone: bool
    cost: Estimate
    leaks: Sequence[Leak]
    mistakes: Sequence[Mistake]
    replays: Sequence[Replay]
    ungradable: int = 0
    exploits: Sequence[Leak] = ()
    costs_by_seat: Mapping[tuple[int, int], float] = field(default_factory=dict)  # by hand and seat

    def replay_of(self, mistake: Mistake) -> Replay:
        return next(one for one in self.replays if (one.hand.deal.hand_id, one.seat) == (mistake.hand_id, mistake.seat))

    @property
    def enough(self) -> bool:
        """Whether `cost` rests on enough to be stated."""
        return self.decisions >= FEWEST_DECISIONS and self.cost.low is not None

    @property
    def basis(self) -> str:
        hands = counted(self.hands, "hand")
        hands = f"all its {hands}" if self.graded >= self.hands else f"{self.graded:,} of {hands}"
        hands += ", taken at random" * (self.graded < self.hands - self.ungradable)
        opponents = "a clone of those in these logs" if self.against_clone else "the parameter file's usual opponent"
        return f"{counted(self.decisions, 'decision')} in {hands}. The opponents are taken to play like {opponents}."

    def as_json(self) -> dict[str, Any]:
        keys = "rival", "hands", "graded", "ungradable", "decisions", "enough", "against_clone"
        plain = {key: getattr(self, key) for key in keys}
        figures = {"agreement": asdict(self.agreement), "cost": asdict(self.cost)}
        return plain | figures | {key: list(map(asdict, getattr(self, key))) for key in ("leaks", "exploits")}


@dataclass(frozen=True)
class Audit:
    """Luck and fairness. Judged by skill, two players are told apart in `games_needed` times as many games."""

    luck_and_skill: Sequence[LuckAndSkill]
    games_needed: float | None
    hands: int  # that the luck was taken over
    checks: Sequence[Check]

    @property
    def flags(self) -> list[Check]:
        return [check for check in self.checks if check.flagged]

    @property
    def verdict(self) -> str:
        if not self.checks:
            return "There are too few hands to test."
        found = f"{len(self.flags)} of {counted(len(self.checks), 'test')} raised a flag"
        found = found if self.flags else f"None of {counted(len(self.checks), 'test')} raised a flag"
        peeking = len({check.subject for check in self.checks if check.test == "peeking"})
        tested = f"{counted(peeking, 'player')} could be tested" if peeking else "No player could be tested"
        return f"{found}; when all is fair, any does in at most {FALSE_ALARMS:.0%} of cases. {tested} for peeking."

    def as_json(self) -> dict[str, Any]:
        luck_and_skill = {one.pop("player"): one for one in map(asdict, self.luck_and_skill)}
        return {
            "luck": {"hands": self.hands, "games_needed": self.games_needed, "players": luck_and_skill},
            "fairness": {"false_alarms": FALSE_ALARMS, "checks": list(map(asdict, self.checks))},
        }


@dataclass(frozen=True)
class Review:
    """The review of one game's logs. A comparison of two bots has neither an audit nor advice."""

    game: str
    rules: ChosenRules
    players: Mapping[str, PlayerReview]
    audit: Audit | None = None
    advice: Sequence[ClaimResult] = ()
    remarks: Sequence[str] = ()  # on the hands and players that are left out

    @property
    def unit(self) -> Unit:
        return COACHES[self.game].unit

    @property
    def allowance(self) -> float:
        return COACHES[self.game].allowance

    @property
    def scope(self) -> str:
        return COACHES[self.game].scope

    @property
    def proof(self) -> str:
        """The command that tests a change to a bot. The old bot fills the table, so the margin is over it."""
        bots = ["NEW", *["OLD"] * (self.rules.rules.players - 1)]
        return " ".join(["kibitz", "match", self.game, *bots, *self.rules.flags, "--sprt"])

    @property
    def first_change(self) -> tuple[str, Leak] | None:
        """The leak that is surest to cost most, and whose it is."""
        leaks = ((name, its.leaks[0]) for name, its in self.players.items() if its.leaks)
        return max(leaks, key=lambda one: one[1].cost.low or 0, default=None)

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted((one for its in self.players.values() for one in its.mistakes), key=lambda one: -one.cost)

    def cost_of(self, coaching: PlayerReview) -> str:
        """What a player's mistakes cost, as the end of a sentence."""
        if coaching.enough:
            return f"mistakes cost {self.rate(coaching.cost)}"
        return f"too little could be graded to say what mistakes cost ({counted(coaching.decisions, 'decision')})"

    def remedy_for(self, leak: Leak) -> str:
        """A leak's rule to try, with what it gained, or nothing."""
        if not (remedy := leak.remedy):
            return ""
        if remedy.gain.above(0):
            return f"Try: {remedy.rule}. That gained its clone {self.rate(remedy.gain)}."
        return f"No simple rule mended it in its clone. The best, at {self.rate(remedy.gain)}, was: {remedy.rule}."

    def left_out(self, coaching: PlayerReview) -> str:
        if not coaching.ungradable:
            return ""
        return f"{counted(coaching.ungradable, 'hand')} could not be graded: that takes {self.scope}."

    def rate(self, a_game: Estimate, unit: str | None = None) -> str:
        """A cost as text, as in `6.0 points a game (4.1 to 7.9)`."""
        measure, shown = Measure("", "", "mean", digits=1), self.unit.shown(a_game)
        words = measure.show(shown.value), self.unit.rate if unit is None else unit, f"({measure.interval(shown)})"
        return " ".join(filter(None, words))

    def as_json(self) -> dict[str, Any]:
        players = {player: its.as_json() for player, its in self.players.items()}
        found: dict[str, Any] = {
            "unit": self.unit.name,
            "players": players,
            "advice": [one.as_json() for one in self.advice],
        }
        found |= {"rules": self.rules.text, "logged_rules": self.rules.shares, "remarks": self.remarks}
        return found | (self.audit.as_json() if self.audit else {})
