"""Hold'em's part of the parameter file. Its defaults are the baseline's rule of thumb."""

from cardtable.players.schema import Feature, Section, Strategy, Weights, part, weights_of

_TRIPLE = {move: Feature(f"The weight of a {move}", 1.0) for move in ("fold", "call", "raise")}

Triple = weights_of("Triple", _TRIPLE, __name__)


class HoldemPolicy(Section):
    random: Weights = part(Triple, "The probability triple that `random` draws from")


class HoldemStrategy(Strategy[Section, HoldemPolicy, HoldemPolicy]):
    models: Section = part(Section, "Replaced when new values predict held-out games better")
    policy: HoldemPolicy = part(HoldemPolicy, "Replaced when new values play better")

    def policy_of(self, clone: HoldemPolicy | None) -> HoldemPolicy:
        return clone or HoldemPolicy()
