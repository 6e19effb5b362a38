"""The review, on simulated games whose truth is known. `--only` picks some of the parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

import kibitz
from benchmarks import flawed
from benchmarks.common import arguments, in_turn
from cardtable.games.registry import GAMES
from cardtable.players.entrants import Entrant
from cardtable.rules.game import View
from cardtable.runtime.records import Floats
from cardtable.runtime.seeds import derive
from cardtable.runtime.workers import Workers
from logparse.pipeline.reading import Reading
from stats.estimation.estimates import Estimate, Measure, estimate
from stats.ratings.match_result import deals_of, relative_score
from stats.review import luck
from stats.review.auditing import audit
from stats.review.coach import COACHES
from stats.review.data import ReviewData
from stats.review.fairness import FALSE_ALARMS
from stats.review.grading import Grader
from stats.review.options import ReviewOptions
from stats.review.player_reviews import review_players
from stats.review.results import PlayerReview
from stats.summary.selection import only

SEED = 20_261_226
_TENTHS, _SHARE = Measure("", "", "mean", digits=1), Measure("", "")


class Size(NamedTuple):
    """`games` hold about 150 hands. A match's score times `worth` is in the review's unit."""

    games: int
    rivalry: float
    worth: float


SIZES = {"ohhell": Size(8, 0, 1), "gin": Size(20, 1, 1), "cribbage": Size(16, 1, 1), "holdem": Size(300, 0, 1 / 2)}

_BIDS_NONE = "heuristic:bid.small_hands=-9,bid.middling_hands=-9,bid.large_hands=-9@untuned"
# The opponent, and the players that are reviewed.
STYLES = {
    "ohhell": ("baseline", ("baseline", _BIDS_NONE, "random")),
    "gin": ("baseline", ("baseline", "ladder", "groups")),
    "cribbage": ("heuristic", ("baseline", "random")),
    "holdem": ("tight", ("baseline", "tight:opening=0.3,defending=0.3,calling=0.7", "clone:bluffer", "random")),
}


@dataclass
class Bench:
    game: str
    tiny: bool
    folder: Path
    workers: Workers
    seeds: "count[int]"

    def games(self, times: int) -> int:
        return SIZES[self.game].games * times if not self.tiny else GAMES[self.game].rules().players

    def table(self, player: str | Entrant, opponent: str) -> list[str | Entrant]:
        return [player, *[opponent] * (GAMES[self.game].rules().players - 1)]

    def logs(self, players: Sequence[str | Entrant], times: int) -> Reading:
        folder = self.folder / str(seed := next(self.seeds))
        kibitz.match(self.game, players, games=self.games(times), seed=seed, logs=folder, workers=self.workers.count)
        return kibitz.read(folder)

    def results(self, players: Sequence[str | Entrant], times: int, seed: int) -> tuple[Floats, Floats]:
        """The first player's in each game, and the games' deals."""
        played = kibitz.match(self.game, players, games=self.games(times), seed=seed, workers=self.workers.count)
        size = SIZES[self.game]
        return size.worth * relative_score(played.outcome, 0, size.rivalry), deals_of(played.outcome)  # type: ignore[return-value]

    def options(self, budget: float) -> ReviewOptions:
        return ReviewOptions(kibitz.Parameters.load(), 0.1 if self.tiny else budget, 0, SEED, self.workers)

    def coaching(self, logs: Reading, player: str, budget: float) -> PlayerReview:
        return review_players(ReviewData(self.game, logs.tables[self.game], self.options(budget)), [player], {})[player]

    def rate(self, a_game: Estimate) -> str:
        shown = COACHES[self.game].unit.shown(a_game)
        return f"{_TENTHS.show(shown.value)} ({_TENTHS.interval(shown)})"

    def say(self, text: str) -> None:
        print(f"{self.game}: {text}", flush=True)


def leaks(bench: Bench) -> None:
    for planted in flawed.LEAKS[bench.game]:
        _leak(bench, planted, next(bench.seeds))


def _leak(bench: Bench, planted: flawed.Planted, seed: int) -> None:
    leaky, sound = (bench.table(player, planted.opponent) for player in (planted.entrant(), planted.sound))
    (without, deals), (with_it, _) = (bench.results(players, 60, seed) for players in (sound, leaky))
    gain, found = estimate(without - with_it, deals), bench.coaching(bench.logs(leaky, 12), "leaky", 40).leaks
    unit = COACHES[bench.game].unit.rate
    bench.say(f"planted '{planted.fault}' in {planted.sound}, whose removal gains {bench.rate(gain)} {unit}")
    for place, leak in enumerate(found[:2], 1):
        bench.say(f"  {place}. {leak.name}: {bench.rate(leak.cost)}, {leak.cost.value / gain.value:.2f} of that")


@dataclass(frozen=True)
class _Advised:
    """A player that always makes the review's better move."""

    grader: Grader
    seed: int = 0

    def __call__(self, seed: int) -> "_Advised":
        return _Advised(self.grader, seed)

    def choose(self, view: View) -> int:
        return self.grader.coach.advise(view, derive(self.seed, view.held % 2**31)) if view.legal[1:] else view.legal[0]


def following(bench: Bench) -> None:
    """Each style's mistakes are priced, and then it plays on with all of them mended."""
    opponent, styles = STYLES[bench.game]
    for style in styles[: 1 if bench.tiny else None]:
        players, seed = bench.table(f"style={style}", opponent), next(bench.seeds)
        data = ReviewData(bench.game, bench.logs(players, 8).tables[bench.game], bench.options(40))
        claimed = review_players(data, ["style"], {})["style"].cost
        advised = bench.table(Entrant("advised", _Advised(data.judge("style"))), opponent)
        times = 80 if bench.game == "holdem" else 12
        (after, deals), (before, _) = (bench.results(one, times, seed) for one in (advised, players))
        gain = estimate(after - before, deals)
        ratio = claimed.value / (gain.value or 1)
        bench.say(f"{style}: mistakes cost {bench.rate(claimed)}; mending gains {bench.rate(gain)}; ratio {ratio:.2f}")


def fortune(bench: Bench) -> None:
    """Of each mirrored deal only one game is kept, as in a tournament that deals afresh."""
    players = bench.table("heuristic", "baseline")
    tables, seats = bench.logs(players, 120 if len(players) == 2 else 240).tables[bench.game], len(players)
    game = pl.col("game_id").rank("dense") - 1
    tables = only(tables, tables["deals"].filter(game % seats == game // seats % seats)["hand_id"])
    split = luck.split(bench.game, tables, kibitz.Parameters.load()[bench.game])
    own = pl.col("player") == "heuristic"
    sign = pl.when(own).then(1.0).otherwise(-1 / 3 if seats == 4 else 0.0)
    games = split.group_by("game_id").agg((pl.col("result", "luck", "skill") * sign).sum()).sort("game_id")
    parts = ", ".join(f"{part} {bench.rate(estimate(games[part], games['game_id']))}" for part in games.columns[1:])
    bench.say(f"heuristic's lead on baseline in {len(games):,} games: {parts}")
    skill, result = (games[part].to_numpy() for part in ("skill", "result"))
    if len(games) > 1:
        needed = estimate(
            (skill - skill.mean()) ** 2, games["game_id"], weights=(result - result.mean()) ** 2, kind="ratio"
        )
        bench.say(f"  told apart in {_SHARE.quote(needed)} of the games")


def peeking(bench: Bench) -> None:
    others, folder = bench.table("", "baseline")[1:], bench.folder / f"peeking-{bench.game}"
    flawed.log_peeking(bench.game, list(map(str, others)), bench.games(3), next(bench.seeds), folder)
    found = audit(ReviewData(bench.game, kibitz.read(folder).tables[bench.game], bench.options(60)))
    bench.say(f"of {len(found.checks)} tests, flagged: {'; '.join(map(str, found.flags)) or 'none'}")


def honesty(bench: Bench) -> None:
    """Tables of honest bots, drawn at random."""
    rng, flagged, shares = np.random.default_rng(next(bench.seeds)), 0, [0.0]
    leaky, audits = flawed.LEAKS[bench.game][0].entrant(), 1 if bench.tiny else 25
    bots: list[str | Entrant] = ["random", "baseline", "heuristic", "search:samples=8", "clone:(field)", leaky]
    for _ in range(audits):
        players = [bots[place] for place in rng.permutation(len(bots))[: GAMES[bench.game].rules().players]]
        found = audit(ReviewData(bench.game, bench.logs(players, 1).tables[bench.game], bench.options(60)))
        flagged += bool(found.flags)
        shares += [check.figure.value for check in found.checks if check.test == "peeking" and check.figure]
    bench.say(f"{flagged} of {audits} honest audits raised a flag, where {FALSE_ALARMS:.0%} is stated")
    bench.say(f"  the mean share of a peeker's gain was {np.mean(shares):.0%}")


PARTS: dict[str, Callable[[Bench], None]] = {one.__name__: one for one in (leaks, following, fortune, peeking, honesty)}


def main() -> None:
    chosen = arguments(__doc__, parts=list(PARTS), games=True)
    with TemporaryDirectory() as folder, Workers(1 if chosen.tiny else None) as workers:
        for part in in_turn(chosen.only):
            for game in chosen.games:
                seeds = count(SEED + 1000 * list(PARTS).index(part) + 100 * list(GAMES).index(game))
                PARTS[part](Bench(game, chosen.tiny, Path(folder), workers, seeds))


if __name__ == "__main__":
    main()
