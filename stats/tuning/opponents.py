"""The opponents that a policy is tuned and proved against, and the logged players who are missing from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from cardtable.players.entrants import Bundled
from cardtable.players.parameters import Parameters
from cardtable.players.schema import POOLED, Strategy
from cardtable.runtime.wording import counted
from stats.logged_rules import ChosenRules
from stats.tuning.cloning import MOST_CLONES, CloneCheck
from stats.tuning.method import TUNING_METHODS
from stats.tuning.simulation import Opponent

MOST_OPPONENTS = 4
_NAMES_SHOWN = 3

Cause = Literal["choices_unknown", "too_few_hands", "too_many_players"]


@dataclass(frozen=True)
class Unmodelled:
    """The logged opponents who have no clone for one cause, busiest first, and their share of all opponents' seats."""

    cause: Cause
    players: Sequence[str]
    share: float

    def explain(self, game: str, pooled: bool) -> str:
        """A sentence for the verdict. `pooled` says whether the pooled clone was among the opponents."""
        names = ["the unnamed players" if name == POOLED else name for name in self.players[:_NAMES_SHOWN]]
        more = len(self.players) - len(names)
        who = ", ".join(names) + f" and {counted(more, 'other')}" * bool(more)
        why = {
            "choices_unknown": "the logs show no choice of theirs that a clone could learn from",
            "too_few_hands": f"a clone takes {TUNING_METHODS[game].cloning.fewest_hands} hands with known choices",
            "too_many_players": f"only the {MOST_CLONES} players with the most hands are cloned",
        }
        share = f"{self.share:.0%}" if self.share >= 0.01 else "under 1%"
        stand_in = f" clone:{POOLED} stands in for them." * (pooled and self.cause != "choices_unknown")
        return f"Could not model {who} ({share} of the opponents' seats): {why[self.cause]}.{stand_in}"


@dataclass(frozen=True)
class Opposition:
    """The opponents that a policy is tuned against.

    `clones` stand for the logs' players. `general` are bundled players that owe nothing to the logs.

    Both are keyed by their names in a match.
    """

    clones: Mapping[str, Opponent]
    general: Mapping[str, Opponent]
    unmodelled: Sequence[Unmodelled]

    @property
    def main(self) -> Mapping[str, Opponent]:
        """Those against whom the gain is measured."""
        return self.clones or self.general

    @property
    def mostly_unknown(self) -> bool:
        """Whether the logs hide the choices made in most of the opponents' seats."""
        return any(group.cause == "choices_unknown" and group.share > 0.5 for group in self.unmodelled)


def opposition(
    rules: ChosenRules,
    strategy: Strategy,
    checks: Sequence[CloneCheck],
    seats: pl.DataFrame,
    choices: pl.DataFrame,
    player: str | None = None,
    against: str | None = None,
) -> Opposition:
    """Choose the opponents.

    The clones are those of the busiest players under the rules, who sat with `player` if one is named.

    The pooled clone stands for the remaining players whose `choices` are known, and ranks by their hands.
    """
    game, fewest = rules.game, TUNING_METHODS[rules.game].cloning.fewest_hands
    seats = _opponents_seats(seats.cast({"player": pl.String}), rules, player)
    hands = dict(seats["player"].value_counts().sort("count", "player", descending=[True, False]).rows())
    known = dict(choices.group_by("player").agg(pl.struct("hand_id", "seat").n_unique()).rows())
    cloned = {check.player for check in checks} - {POOLED}
    ranked = {name: count for name, count in hands.items() if name in cloned}
    rest = sum(min(count, known.get(name, 0)) for name, count in hands.items() if name not in cloned)
    if rest >= fewest and any(check.player == POOLED and not check.is_poor for check in checks):
        ranked[POOLED] = rest
    names = [against] if against else sorted(ranked, key=lambda name: -ranked[name])[:MOST_OPPONENTS]

    def met(bot: Bundled, name: str = POOLED) -> Opponent:
        sizes = (seats if name == POOLED else seats.filter(player=name))["size"]
        size = sizes.mode().sort()[0] if rules.size_varies and len(sizes) else rules.rules.players
        return Opponent(game, bot, replace(rules.rules, players=size))

    clones = {name: Bundled(game, "heuristic", strategy.policy_of(strategy.clones()[name])) for name in names}
    bundled = Parameters.load()[game].policy
    return Opposition(
        {f"clone:{name}": met(bot, name) for name, bot in clones.items()},
        {kind: met(Bundled(game, kind, bundled)) for kind in TUNING_METHODS[game].general_opponents},
        _unmodelled(hands, known, cloned, fewest),
    )


def _opponents_seats(seats: pl.DataFrame, rules: ChosenRules, player: str | None) -> pl.DataFrame:
    """The seats, each with its table's `size`, in the hands under the rules or, if there are none, in all hands."""
    seats = seats.select("hand_id", "player", size=pl.len().over("hand_id"))
    if player is not None:
        theirs = pl.col("player") == player
        seats = seats.filter(theirs.any().over("hand_id"), ~theirs)
    under_the_rules = seats.filter(pl.col("hand_id").is_in(rules.hands.implode()))
    return under_the_rules if len(under_the_rules) else seats


def _unmodelled(hands: Mapping[str, int], known: Mapping[str, int], cloned: set[str], fewest: int) -> list[Unmodelled]:
    causes: dict[Cause, list[str]] = {}
    for name in hands:
        if name not in cloned:
            few = known.get(name, 0) < fewest
            cause: Cause = "choices_unknown" if name not in known else "too_few_hands" if few else "too_many_players"
            causes.setdefault(cause, []).append(name)
    total = sum(hands.values())
    found = [Unmodelled(cause, names, sum(hands[name] for name in names) / total) for cause, names in causes.items()]
    return sorted(found, key=lambda group: -group.share)
