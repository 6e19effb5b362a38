"""For organisers: tests of the dealing and of the players, with one rate of false alarms for them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from cardtable.runtime.records import Floats
from logparse.tables import EventTables, card_bits, numbers
from stats.estimation.estimates import Estimate, estimate, mean_of
from stats.models.positions import SEAT

FALSE_ALARMS = 0.01  # the chance that a game's logs raise any flag when all is fair
FEWEST_HANDS, _FEWEST_OF_A_CARD = 30, 5


@dataclass(frozen=True)
class Check:
    """One test of fairness.

    `chance` is that of so odd a figure when all is fair, before allowing for the number of checks.
    """

    test: Literal["cards", "deal", "luck", "peeking"]
    subject: str
    about: str
    hands: int
    figure: Estimate | None
    chance: float
    flagged: bool = False

    def __str__(self) -> str:
        size = self.figure.value if self.figure else 0.0
        return {
            "cards": f"{self.subject} was dealt some cards far more often than others",
            "deal": f"{self.subject} was dealt {'better' if size > 0 else 'worse'} cards than chance would give",
            "luck": f"{self.subject} had more luck than chance would give: it may see the pack, or the deals be fixed",
            "peeking": f"{self.subject}'s {self.about} fit the hidden cards too well: it gains {size:.0%} of what one "
            "who saw them would",
        }[self.test]


def flagged(checks: Sequence[Check]) -> list[Check]:
    """The checks, the least likely first, flagged by Holm's method."""
    judged, clear = [], True
    for place, check in enumerate(sorted(checks, key=lambda check: check.chance)):
        clear = clear and check.chance <= FALSE_ALARMS / (len(checks) - place)
        judged.append(replace(check, flagged=clear))
    return judged


def of_dealing(tables: EventTables, luck: pl.DataFrame) -> Iterator[Check]:
    """Test each seat's cards. A deal that is played again, as mirrored ones are, counts once."""
    from scipy.special import chdtrc

    seats = tables["seats"].filter(pl.col("seen_dealt") if "seen_dealt" in tables["seats"] else pl.lit(True))
    seats = seats.select(*SEAT, held=card_bits(pl.col("cards"))).drop_nulls().sort(SEAT)
    deals = seats.group_by("hand_id", maintain_order=True).agg("held")
    fresh = deals.filter(pl.col("held").is_first_distinct() | (pl.col("held").list.len() < 2))
    for (seat,), own in seats.join(fresh, on="hand_id", how="semi").sort("seat").group_by("seat", maintain_order=True):
        held = numbers(own["held"])
        chances, counts = np.bitwise_count(held) / 52, (held[:, None] >> np.arange(52) & 1).sum(axis=0)
        if chances.sum() >= _FEWEST_OF_A_CARD:
            spread = ((counts - chances.sum()) ** 2).sum() / (chances * (1 - chances)).sum() * 51 / 52
            yield Check("cards", f"Seat {seat}", "", len(held), None, float(chdtrc(51, spread)))
        if len(dealt := luck.join(own, on=SEAT, how="semi")["dealt"].to_numpy()) >= FEWEST_HANDS:
            chance = 2 * min(_chance_above_zero(dealt), _chance_above_zero(-dealt))
            yield Check("deal", f"Seat {seat}", "", len(dealt), mean_of(dealt), chance)


def of_luck(luck: pl.DataFrame) -> Iterator[Check]:
    hands = luck.group_by("player", "hand_id").agg(pl.col("luck").sum()).sort("player", "hand_id")
    for (player,), own in hands.filter(pl.len().over("player") >= FEWEST_HANDS).group_by("player", maintain_order=True):
        values = own["luck"].to_numpy()
        yield Check("luck", str(player), "", len(values), mean_of(values), _chance_above_zero(values))


def of_peeking(gains: pl.DataFrame, allowance: float) -> Iterator[Check]:
    """Test each player's kinds of choice, each beside the honest player on whom it gains least clearly."""
    hands = gains.group_by("player", "kind", "beside", "hand_id").agg(pl.col("gain", "reach").sum()).sort(pl.all())
    for (player, kind), rows in hands.group_by("player", "kind", maintain_order=True):
        rivals = rows.with_columns(excess=pl.col("gain") - allowance * pl.col("reach")).partition_by("beside")
        if all((one["reach"] != 0).sum() >= FEWEST_HANDS and float(one["reach"].sum()) > 0 for one in rivals):
            chances = [_chance_above_zero(one["excess"].to_numpy()) for one in rivals]
            own = rivals[int(np.argmax(chances))]
            share = estimate(own["gain"], own["hand_id"], weights=own["reach"], kind="ratio")
            yield Check("peeking", str(player), str(kind), len(own), share, max(chances))


def _chance_above_zero(values: Floats) -> float:
    from scipy.special import stdtr

    error = max(values.std(ddof=1) / np.sqrt(len(values)), 1e-9)
    return float(stdtr(len(values) - 1, -values.mean() / error))
