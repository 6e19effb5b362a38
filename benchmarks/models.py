"""How well the models predict real games that they were not fitted on."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

import kibitz
from benchmarks.common import arguments
from stats.estimates import Estimate
from stats.registry import ANALYSES
from stats.selection import only
from stats.tuning.fitting import fit_models


def split_scores(game: str, logs: Path) -> dict[str, Mapping[str, Estimate | None]]:
    """Scores on every second game: of models fitted from `untuned` on the others, and of the bundled ones."""
    tables, analysis = kibitz.read(logs).tables[game], ANALYSES[game]
    seen, unseen = (only(tables, tables["deals"].filter(pl.col("game_id") % 2 == half)["hand_id"]) for half in (0, 1))
    *_, (fitted, _, _) = fit_models(analysis, seen, kibitz.Parameters.load("untuned")[game].models, None)
    models = {"fitted": fitted, "bundled": kibitz.Parameters.load()[game].models}
    return {name: analysis.evaluate(unseen, one) for name, one in models.items()}


def main() -> None:
    logs = arguments(__doc__, logs=True).logs
    for game, folder in (("ohhell", "ohhell/server"), ("gin", "gin/eaai")):
        for origin, scores in split_scores(game, logs / folder).items():
            for name, score in scores.items():
                print(f"{game}, {origin}: {name} {ANALYSES[game].scores[name].quote(score) if score else '-'}")


if __name__ == "__main__":
    main()
