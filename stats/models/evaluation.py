"""How well a parameter file's models predict some logs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from cardtable.players.parameters import Parameters
from logparse.pipeline.ledger import Ledger
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate
from stats.tuning.method import TUNING_METHODS


@dataclass(frozen=True)
class Evaluation:
    """How well a parameter file's models predict one game's logs.

    `fitted_on` names the logs that the file was fitted on, for which its scores are flattering.
    """

    hands: int
    scores: Mapping[str, Estimate | None]
    fitted_on: list[str]

    def as_json(self) -> dict[str, Any]:
        return {name: one and one.value for name, one in self.scores.items()} | {
            "hands": self.hands,
            "intervals": {name: one and asdict(one) for name, one in self.scores.items()},
            "fitted_on": self.fitted_on,
        }


def evaluate(parameters: Parameters, tables: Mapping[str, EventTables], ledger: Ledger) -> dict[str, Evaluation]:
    evaluations = {}
    for game, its_tables in tables.items():
        seen = {log.sha256 for log in parameters[game].source.logs}
        evaluations[game] = Evaluation(
            len(its_tables["deals"]),
            TUNING_METHODS[game].evaluate(its_tables, parameters[game].models),
            [file.file for file in ledger.files if file.sha256 in seen and file.status == "read"],
        )
    return evaluations
