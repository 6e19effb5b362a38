"""Leaks: faults that recur, each narrowed to the circumstances in which nearly all of its cost arises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from stats.estimation.estimates import Estimate, estimate
from stats.models.positions import SEAT
from stats.review.grading import Mistake

_NEARLY_ALL = 0.8  # of a fault's cost
_ALWAYS, _OFTEN = 0.85, 0.65  # shares of the decisions of one kind
_TIMES_AS_COSTLY, _CLEARLY = 2.5, 3.0  # a choice in those circumstances than out of them; in standard errors
_MOST_PHRASES, _FEWEST_CASES = 2, 3


@dataclass(frozen=True)
class Remedy:
    """A rule to try, and what a clone of the player gained by it in a game."""

    rule: str
    gain: Estimate


@dataclass(frozen=True)
class Leak:
    """A fault that recurs. `cost` is for a game. The fault was made `times` times in `chances`.

    It arises in all of its `circumstances` or, if it is what remains `elsewhere`, out of them.
    """

    name: str
    fault: str
    cost: Estimate
    times: int
    chances: int
    circumstances: Sequence[str] = ()
    elsewhere: bool = False
    remedy: Remedy | None = None
    examples: Sequence[Mistake] = ()

    @property
    def cases(self) -> pl.Expr:
        """Whether a grade is of this leak."""
        return (pl.col("fault") == self.fault) & (_all_of(self.circumstances) != self.elsewhere)


@dataclass(frozen=True)
class Costs:
    """The costs of graded decisions.

    `grades` are of some `seats`, each with its `game_id`. A game has `hands_a_game` of them.
    """

    grades: pl.DataFrame
    seats: pl.DataFrame
    hands_a_game: float

    def a_game(self, chosen: pl.Expr | None = None) -> Estimate:
        sums = self.grades.filter(True if chosen is None else chosen).group_by(SEAT).agg(cost=pl.col("gain").sum())
        rows = self.seats.join(sums, on=SEAT, how="left", maintain_order="left")
        return estimate(rows["cost"].fill_null(0) * self.hands_a_game, rows["game_id"], hands=rows["hand_id"])

    def leaks(self) -> list[Leak]:
        """The leaks whose cost is clear of zero, the costliest first."""
        found = (leak for fault in sorted(set(self.grades["fault"]) - {""}) for leak in self._parts(fault))
        clear = [leak for leak in found if leak.cost.above(0) and leak.times >= _FEWEST_CASES]
        return sorted(clear, key=lambda leak: -leak.cost.value)

    def _parts(self, fault: str) -> Iterator[Leak]:
        made = pl.col("fault") == fault
        possible = pl.col("kind").is_in(self.grades.filter(made)["kind"].unique().implode())
        chances = self.grades.filter(possible).with_columns(cost=pl.col("gain") * made)
        phrases = [] if (rut := _rut(chances, fault)) else _narrowed(chances)
        parts = {" ".join([fault + rut, *phrases]): _all_of(phrases)}
        if phrases:
            parts[f"{fault} at other times"] = ~_all_of(phrases)
        for elsewhere, (name, part) in zip((False, True), parts.items(), strict=False):
            rows = self.grades.filter(possible & part)
            yield Leak(name, fault, self.a_game(made & part), len(rows.filter(made)), len(rows), phrases, elsewhere)


def _rut(chances: pl.DataFrame, fault: str) -> str:
    """Words for a player that makes one move whatever it holds, if that is the fault's whole cause."""
    move = chances.filter(fault=fault)["played_name"].mode().sort()[0]
    played, better = ((chances[column] == move).to_numpy().mean() for column in ("played_name", "better_name"))
    if played < _ALWAYS or better > _OFTEN or len(chances) < _FEWEST_CASES**3:
        return ""
    return f', as {played:.0%} of its {chances["kind"][0]} are "{move}"'


def _all_of(phrases: Sequence[str]) -> pl.Expr:
    return pl.all_horizontal(True, *(pl.col("circumstances").list.contains(phrase) for phrase in phrases))


def _narrowed(chances: pl.DataFrame) -> list[str]:
    whole, chosen = chances["cost"].sum(), []  # type: ignore[var-annotated]
    order = chances["circumstances"].explode().drop_nulls().unique(maintain_order=True).to_list()
    while whole > 0 and len(chosen) < _MOST_PHRASES:
        rows, clearness = chances.filter(_all_of(chosen)), {}
        for phrase in order:
            marked = rows["circumstances"].list.contains(phrase).to_numpy()
            inside, outside = (rows["cost"].to_numpy()[part] for part in (marked, ~marked))
            if min(len(inside), len(outside)) < _FEWEST_CASES or inside.sum() < _NEARLY_ALL * float(whole):
                continue
            if inside.mean() >= _TIMES_AS_COSTLY * outside.mean():
                error = np.sqrt(inside.var() / len(inside) + outside.var() / len(outside))
                clearness[phrase] = (inside.mean() - outside.mean()) / max(error, 1e-9)
        if max(clearness.values(), default=0) < _CLEARLY:
            break
        chosen.append(max(clearness, key=clearness.__getitem__))
    cases = chances.filter(_all_of(chosen))
    for phrase in list(chosen):  # "after the flop" says nothing beside "on the river"
        if len(chances.filter(_all_of([one for one in chosen if one != phrase]))) == len(cases):
            chosen.remove(phrase)
    return [phrase for phrase in cases["circumstances"][0] if phrase in chosen]
