"""How well the models predict real games that they were not fitted on."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

import kibitz
from benchmarks.common import arguments
from logparse.tables import numbers
from stats.estimation.estimates import Estimate
from stats.games.ohhell.positions import seats_of
from stats.summary.selection import only
from stats.tuning.fitting import fit_models
from stats.tuning.method import TUNING_METHODS


def split_scores(game: str, logs: Path, *, bundled: bool = False) -> dict[str, Mapping[str, Estimate | None]]:
    """Scores on every second game: of models fitted from `untuned` on the others, and of the bundled ones."""
    tables, method = kibitz.read(logs).tables[game], TUNING_METHODS[game]
    seen, unseen = (only(tables, tables["deals"].filter(pl.col("game_id") % 2 == half)["hand_id"]) for half in (0, 1))
    *_, (fitted, _, _) = fit_models(method, seen, kibitz.Parameters.load("untuned")[game].models, None)
    models = {"fitted": fitted} | ({"bundled": kibitz.Parameters.load()[game].models} if bundled else {})
    return {name: method.evaluate(unseen, one) for name, one in models.items()}


def linear_rmse(logs: Path) -> float:
    """The peer for `tricks_rmse`, on the same split: least squares with a value for each card at each hand size."""
    seats = seats_of(kibitz.read(logs).tables["ohhell"]).filter(pl.col("tricks").is_not_null().all().over("hand_id"))
    errors = []
    for sized in seats.partition_by("size"):
        held = (sized["held"].to_numpy()[:, None] >> np.arange(52) & 1).reshape(-1, 4, 13)
        trumps = held[np.arange(len(held)), numbers(sized["trump"])]
        cards, tricks = np.hstack([trumps, held.sum(axis=1) - trumps]), numbers(sized["tricks"])
        seen = numbers(sized["game_id"]) % 2 == 0
        errors.append(cards[~seen] @ np.linalg.lstsq(cards[seen], tricks[seen])[0] - tricks[~seen])
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def main() -> None:
    chosen = arguments(__doc__, logs=True)
    logs = chosen.logs
    print(f"ohhell, a linear fit: tricks_rmse {linear_rmse(logs / 'ohhell/server'):.3f}")
    for game, folder in (("ohhell", "ohhell/server"), ("gin", "gin/eaai-found" if chosen.tiny else "gin/eaai")):
        for origin, scores in split_scores(game, logs / folder, bundled=True).items():
            for name, score in scores.items():
                print(f"{game}, {origin}: {name} {TUNING_METHODS[game].scores[name].quote(score) if score else '-'}")


if __name__ == "__main__":
    main()
