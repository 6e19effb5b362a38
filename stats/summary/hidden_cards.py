"""How well the opponent's cards are inferred, in the games for two.

The rows are positions. Each has its unknown `cards`, and the squared errors of the model's chances for them
(`hand_brier`) and of equal chances (`blind_error`).
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stats.estimation.estimates import WHO, Estimate, Measure, Observations, estimate_of

SCORES = {
    "hand_brier": Measure("The opponent's cards: Brier score", "", "mean", digits=4),
    "uniform_brier": Measure("The same with equal chances", "", "mean", digits=4),
    "brier_ratio": Measure("The one over the other", "", "ratio", digits=3),
}


def scores(rows: pl.DataFrame) -> dict[str, Estimate | None]:
    return {
        "hand_brier": estimate_of(rows, "hand_brier", weights="cards"),
        "uniform_brier": estimate_of(rows, "blind_error", weights="cards"),
        "brier_ratio": estimate_of(rows, "hand_brier", "ratio", "blind_error"),
    }


def observations(rows: pl.DataFrame, bands: NDArray[np.floating], *breakdowns: str) -> Iterator[Observations]:
    """The observations of how well hidden cards are inferred.

    The `opponent` column names who is being read, and the `breakdowns` are of their readability.

    `bands` has, by row and tenth of predicted chance: the cards, those held, and the sum of their chances.
    """
    yield Observations(rows, {"": ["hand_brier"]})
    being_read = rows.with_columns(player="opponent", readability=pl.col("blind_error") - pl.col("hand_brier"))
    yield Observations(being_read, {by: ["readability"] for by in ("", *breakdowns)})
    position, band = np.nonzero(bands[:, :, 0])
    totals = dict(zip(("cards", "held", "held_predicted"), bands[position, band].T.astype(float), strict=True))
    banded = rows.select(pl.col(WHO).gather(position)).with_columns(held_band=band, **totals)
    yield Observations(banded, {"held_band": ["held", "held_predicted"]})
