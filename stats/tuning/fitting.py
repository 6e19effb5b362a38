"""Fitting each model, and keeping it only if it predicts held-out games better."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cardtable.players.schema import Section
from cardtable.runtime.records import Floats, Ints
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, Measure, estimate
from stats.models.regression import Examples
from stats.tuning.method import Model, TuningMethod

# Of each run of this many games, the last is held out.
_HOLD_OUT_EVERY = 4

REDUCTION = Measure("Gain", "The fall in mean squared error.", "mean", digits=4)


@dataclass(frozen=True)
class ModelCheck:
    """Mean squared errors on the held-out games. They are None when there were too few games to hold any out."""

    key: str
    title: str
    before: float | None
    after: float | None
    reduction: Estimate | None
    replaced: bool


def held_out(games: Ints) -> Ints:
    """The games not to fit on: none if there is only one."""
    distinct = np.unique(games)
    return distinct[::-_HOLD_OUT_EVERY] if len(distinct) > 1 else distinct[:0]


def _squared_errors(predictions: Floats, outcomes: Floats) -> Floats:
    """Each example's squared error, summed over its outcomes."""
    errors: Floats = ((predictions - outcomes) ** 2).reshape(len(outcomes), -1).sum(axis=1)
    return errors


def fit_models(
    method: TuningMethod, tables: EventTables, start: Section, player: str | None
) -> Iterator[tuple[Section, Section, ModelCheck]]:
    """Fit each model in turn. Yields the models to export, the models with every fit taken, and its check."""
    kept = fitted = trained = start
    for model in method.models:
        section, examples_under = getattr(start, model.key), _Examples(model, tables, player)
        examples = examples_under(trained)
        held = np.isin(examples.games, held_out(examples.games))
        check = ModelCheck(model.key, model.title, None, None, None, False)
        if held.any():
            weights, unseen = model.fit(examples.where(~held), section.vector()), examples.where(held)
            trained = trained.model_copy(update={model.key: section.with_vector(weights)})
            # The starting weights are judged on features made by the starting models, as they would be used.
            old = examples_under(start).where(held) if model.builds_on else unseen
            before = _squared_errors(model.predict(old, section.vector()), old.outcomes)
            after = _squared_errors(model.predict(unseen, weights), unseen.outcomes)
            reduction = estimate(before - after, unseen.games, hands=unseen.hands)
            errors = float(before.mean()), float(after.mean())
            check = ModelCheck(model.key, model.title, *errors, reduction, replaced=reduction.value > 0)
        update = {model.key: section.with_vector(model.fit(examples_under(kept), section.vector()))}
        fitted = fitted.model_copy(update=update)
        kept = kept.model_copy(update=update) if check.replaced else kept
        yield kept, fitted, check


@dataclass
class _Examples:
    """A model's examples, made again only when the model that it builds on has changed."""

    model: Model
    tables: EventTables
    player: str | None
    _last: tuple[object, Examples] | None = None

    def __call__(self, models: Section) -> Examples:
        basis = self.model.builds_on and getattr(models, self.model.builds_on)
        if self._last is None or self._last[0] != basis:
            self._last = basis, self.model.examples(self.tables, models, self.player)
        return self._last[1]
