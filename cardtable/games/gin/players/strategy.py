"""Gin's part of the parameter file. Its defaults are the baseline's rule of thumb."""

from cardtable.games.gin.players.heuristic import Danger, Holding, KnockCase, Upcard
from cardtable.games.gin.players.inference import HandClues, PickupClues
from cardtable.games.gin.players.sampling import WholeHand
from cardtable.players.schema import Section, Strategy, Weights, declared, part, weights_of

HandWeights = weights_of("HandWeights", declared(HandClues), __name__)
PickupWeights = weights_of("PickupWeights", declared(PickupClues), __name__)
WholeHandWeights = weights_of("WholeHandWeights", declared(WholeHand), __name__)
HoldingWeights = weights_of("HoldingWeights", declared(Holding), __name__)
DangerWeights = weights_of("DangerWeights", declared(Danger), __name__)
DrawWeights = weights_of("DrawWeights", declared(Upcard), __name__)
KnockWeights = weights_of("KnockWeights", declared(KnockCase), __name__)


class GinModels(Section):
    hand: Weights = part(HandWeights, "Log odds that the opponent holds a card; lateness is turns / (turns + 12)")
    pickup: Weights = part(PickupWeights, "Log odds that the opponent takes a discard")
    whole_hand: Weights = part(WholeHandWeights, "The log of how likely the opponent is to hold just these ten cards")


class GinPolicy(Section):
    holding: Weights = part(HoldingWeights, "The merit of the ten cards kept; an out is a card that would meld")
    danger: Weights = part(DangerWeights, "Added to that merit for the card discarded; the highest sum is played")
    draw: Weights = part(DrawWeights, "The upcard is taken if these add up to more than 0, or if it gives gin")
    knock: Weights = part(KnockWeights, "A knock is made if these add up to more than 0; gin always is")
    hand: Weights = part(HandWeights, "The hand model that the player believes")
    pickup: Weights = part(PickupWeights, "The pickup model that the player believes")


class GinClone(Section):
    holding: Weights = part(HoldingWeights, "As in the policy")
    danger: Weights = part(DangerWeights, "As in the policy")
    draw: Weights = part(DrawWeights, "As in the policy")
    knock: Weights = part(KnockWeights, "As in the policy")


class GinStrategy(Strategy[GinModels, GinPolicy, GinClone]):
    models: GinModels = part(GinModels, "Replaced when new values predict held-out games better")
    policy: GinPolicy = part(GinPolicy, "Replaced when new values play better")

    def policy_of(self, clone: GinClone | None) -> GinPolicy:
        return GinPolicy(hand=self.models.hand, pickup=self.models.pickup, **dict(clone or {}))
