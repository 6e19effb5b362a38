"""The review of one game's logs, within a budget."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.matches.workers import Workers
from cardtable.players.parameters import Parameters
from cardtable.players.schema import POOLED, Profile, Strategy
from logparse.corpus import Progress
from logparse.tables import Tables
from stats.estimates import Estimate
from stats.registry import ANALYSES
from stats.review import fairness, luck, peeking
from stats.review.advice import Ruling
from stats.review.coach import COACHES, Unit
from stats.review.grading import Glance, Grader, Mistake
from stats.review.hands import Hand, hands_in, in_chunks, usable_seats, within
from stats.review.leaks import Costs, Leak
from stats.selection import only, sample

MAIN_PLAYERS = 6  # of each game: those with the most hands, who are graded unless others are named
TOP = 10

# Shares of the budget.
_GRADING, _PEEKING, _LUCK, _ADVICE = 0.6, 0.15, 0.1, 0.25
_SECOND_LOOKS = 2  # for each mistake that is to be listed
_MOST_HANDS_CLONED = 8  # times the fewest that a clone takes
_RIVALS = "(rivals)"


@dataclass(frozen=True)
class Replay:
    """A hand to be gone through from one seat."""

    hand: Hand
    seat: int
    glances: Sequence[Glance]


@dataclass(frozen=True)
class Coaching:
    """`graded` of the player's `hands` were looked into. `cost` is that of all its mistakes in a game."""

    player: str
    hands: int
    graded: int
    decisions: int
    agreement: float
    against_clone: bool
    cost: Estimate
    leaks: Sequence[Leak]
    mistakes: Sequence[Mistake]
    replays: Sequence[Replay]

    def as_json(self) -> dict[str, Any]:
        counts = {key: getattr(self, key) for key in ("hands", "graded", "decisions", "agreement", "against_clone")}
        return counts | {"cost": asdict(self.cost), "leaks": list(map(asdict, self.leaks))}


@dataclass(frozen=True)
class Review:
    """One game's. `luck_hands` and `checked_hands` are those that the luck and the test of peeking were taken over."""

    game: str
    unit: Unit
    players: Mapping[str, Coaching]
    fortunes: Sequence[luck.Fortune]
    games_needed: float | None
    luck_hands: int
    checks: Sequence[fairness.Check]
    checked_hands: int
    advice: Sequence[Ruling]

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted((one for its in self.players.values() for one in its.mistakes), key=lambda one: -one.cost)

    @property
    def flags(self) -> list[fairness.Check]:
        return [check for check in self.checks if check.flagged]

    def as_json(self) -> dict[str, Any]:
        advice = [
            {"saying": one.claim.saying, "source": one.claim.source, "verdict": one.verdict}
            | {"measure": one.claim.measure.title, "effect": one.effect and asdict(one.effect)}
            for one in self.advice
        ]
        return {
            "unit": self.unit.name,
            "players": {player: its.as_json() for player, its in self.players.items()},
            "luck": {
                "hands": self.luck_hands,
                "games_needed": self.games_needed,
                "players": [*map(asdict, self.fortunes)],
            },
            "fairness": {"false_alarms": fairness.FALSE_ALARMS, "checks": list(map(asdict, self.checks))},
            "advice": advice,
        }


@dataclass(frozen=True)
class Reviewer:
    """`budget` is for each game, in about seconds of one core. It buys a fixed amount of work, so one seed gives one
    review. `top` is the most mistakes to list for a player."""

    parameters: Parameters
    players: Sequence[str] = ()
    budget: float = 30.0
    top: int = TOP
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = lambda *_: None

    def review(self, game: str, tables: Tables, hands: Mapping[str, int]) -> Review:
        """`hands` counts each player's, where the tables are only a sample."""
        coach, strategy = COACHES[game], self.parameters[game]
        seats = usable_seats(game, tables, self.seed % 2**63)
        players = {one.player: one for one in self.coachings(game, tables, seats, hands)}
        fortunes, checks = self.check(game, tables, seats, _LUCK * self.budget, _PEEKING * self.budget)
        self.progress(f"{GAMES[game].title}: testing advice", 0, 1)
        advice = coach.advice(tables, strategy, _ADVICE * self.budget, self.seed % 2**63, self.workers)
        shown = fortunes.filter(pl.col("player").is_in(list(self.players))) if self.players else fortunes
        peeked = max((check.hands for check in checks if check.test == "peeking"), default=0)
        needed, luck_hands = luck.share_of_games_needed(fortunes), fortunes["hand_id"].n_unique()
        return Review(game, coach.unit, players, luck.fortunes(shown), needed, luck_hands, checks, peeked, advice)

    def check(
        self, game: str, tables: Tables, seats: pl.DataFrame, on_luck: float, on_peeking: float
    ) -> tuple[pl.DataFrame, list[fairness.Check]]:
        """The split of each seat's result, and the tests of fairness, in about so many seconds each."""
        coach, grader = COACHES[game], Grader(game, self.parameters[game], self.seed % 2**63)
        self.progress(f"{GAMES[game].title}: weighing luck", 0, 1)
        share = max(on_luck, 0.1) * coach.weighed_a_second / len(tables["deals"])
        share = max(share, 1 / tables["deals"]["game_id"].n_unique())
        fortunes = luck.split(game, sample(tables, share), grader.strategy)
        seats = within(seats.filter("open", pl.col("player") != POOLED), on_peeking * coach.checked_a_second)
        chunks = list(in_chunks(seats, hands_in(game, tables, seats["hand_id"]), coach.checked_a_second // 2))
        gains = self._mapped(
            game, "looking for peeking", [partial(peeking.gains, grader, one) for one in chunks or [[]]]
        )
        named = fortunes.filter(pl.col("player") != POOLED)
        checks = [
            *fairness.of_dealing(tables, fortunes),
            *fairness.of_luck(named),
            *fairness.of_peeking(pl.concat(gains)),
        ]
        return fortunes, fairness.flagged(checks)

    def coachings(self, game: str, tables: Tables, seats: pl.DataFrame, hands: Mapping[str, int]) -> Iterator[Coaching]:
        coach, counts = COACHES[game], seats["player"].value_counts().sort("count", "player", descending=[True, False])
        main = counts.filter(pl.col("player") != POOLED, pl.col("count") * 50 >= pl.col("count").max())["player"]
        names = [name for name in self.players if name in counts["player"]] if self.players else main[:MAIN_PLAYERS]
        chosen = within(
            seats.filter(pl.col("player").is_in(list(names))), _GRADING * self.budget * coach.graded_a_second
        )
        logged = hands_in(game, tables, chosen["hand_id"])
        own = {name: chosen.filter(player=name) for name in names}
        own = {name: rows for name, rows in own.items() if len(rows)}
        graders = {name: Grader(game, self._against_rivals(game, tables, name), self.seed % 2**63) for name in own}
        work = [
            (name, partial(graders[name].grade, chunk))
            for name, rows in own.items()
            for chunk in in_chunks(rows, logged, coach.graded_a_second // 2)
        ]
        done = self._mapped(game, "grading decisions", [job for _, job in work])
        grades = {
            name: pl.concat(one for (whose, _), one in zip(work, done, strict=True) if whose == name) for name in own
        }
        looks = [second_looks(graders[name], grades[name], logged, self.top) for name in own]
        for name, (mistakes, replays) in zip(own, self._mapped(game, "measuring mistakes again", looks), strict=True):
            played = tables["seats"].filter(player=name).join(tables["deals"], on="hand_id").select("game_id", "seat")
            costs = Costs(grades[name], own[name], len(played) / played.n_unique())
            sampled = hands.get(name, len(played)), len(own[name]), len(grades[name])
            agreement = grades[name]["fault"].null_count() / max(len(grades[name]), 1)
            cloned = graders[name].strategy.against == _RIVALS
            yield Coaching(name, *sampled, agreement, cloned, costs.a_game(), costs.leaks(), mistakes, replays)

    def _against_rivals(self, game: str, tables: Tables, player: str) -> Strategy[Any, Any, Any]:
        """What a move is worth depends on who answers it, so the search expects a clone of the player's opponents."""
        strategy, cloning = self.parameters[game], ANALYSES[game].cloning
        own = tables["seats"].filter(player=player)["hand_id"].unique().sort()
        own = own.gather_every(max(len(own) // (_MOST_HANDS_CLONED * cloning.fewest_hands), 1))
        theirs = cloning.decisions(only(tables, own)).where(pl.col("player") != player)
        if (hands := theirs.rows.select("hand_id", "seat").n_unique()) < cloning.fewest_hands:
            return strategy
        rivals = Profile(hands=hands, clone=cloning.fit(theirs, strategy))
        return strategy.model_copy(update={"opponents": {_RIVALS: rivals}, "against": _RIVALS})

    def _mapped(self, game: str, doing: str, jobs: Sequence[Any]) -> list[Any]:
        return mapped(jobs, self.workers, partial(self.progress, f"{GAMES[game].title}: {doing}"))


def mapped(jobs: Sequence[Any], workers: Workers, progress: Any) -> list[Any]:
    """Each job's answer. The first is done here, so that the workers find its kernels compiled."""
    answers = [job() for job in jobs[:1]]
    for answer in workers.map(_call, jobs[1:]) if len(jobs) > 2 else map(_call, jobs[1:]):
        answers.append(answer)
        progress(len(answers), len(jobs))
    return answers


def _call(job: Any) -> Any:
    return job()


def second_looks(grader: Grader, grades: pl.DataFrame, hands: Mapping[int, Hand], top: int) -> Any:
    """A job that gives the worst mistakes that a second measurement bears out, and their replays."""
    worst = grades.filter(pl.col("cost") >= COACHES[grader.game].least_cost).sort("cost", descending=True)
    rows = worst.head(_SECOND_LOOKS * top).select("hand_id", "seat", "choice", "played", "better").rows()
    return partial(_confirmed, grader, [(hands[hand], *rest) for hand, *rest in rows], top)


def _confirmed(grader: Grader, suspects: Sequence[Any], top: int) -> tuple[list[Mistake], list[Replay]]:
    found = [(mistake, suspect[0]) for suspect in suspects if (mistake := grader.confirm(*suspect))]
    found = sorted(found, key=lambda pair: -pair[0].cost)[:top]
    hands = {(mistake.hand_id, mistake.seat): hand for mistake, hand in found}
    replays = [Replay(hand, seat, grader.glances(hand, seat)) for (_, seat), hand in hands.items()]
    return [mistake for mistake, _ in found], replays
