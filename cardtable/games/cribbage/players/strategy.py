"""Cribbage's part of the parameter file. Its defaults are the baseline's rule of thumb."""

from dataclasses import replace

from cardtable.games.cribbage.players.discarding import RANK_PAIRS, Keeping
from cardtable.games.cribbage.players.groups import Shape
from cardtable.games.cribbage.players.pegging import Foresight, Plain
from cardtable.players.schema import Feature, Section, Strategy, Weights, declared, part, weights_of
from cardtable.rules.cards import RANKS

_GROUP = {rank: Feature("", step=0.1) for rank in RANKS} | declared(Shape)
_CRIB = {RANKS[low] + RANKS[high]: Feature("") for low, high in RANK_PAIRS}
# As log odds, the same order of preference is held to far less strictly.
_PLAY = {name: replace(feature, untuned=1.0 * (name == "points")) for name, feature in declared(Plain).items()}

GroupWeights = weights_of("GroupWeights", _GROUP, __name__)
CribTable = weights_of("CribTable", _CRIB, __name__)
DiscardWeights = weights_of("DiscardWeights", declared(Keeping), __name__)
PeggingWeights = weights_of("PeggingWeights", declared(Plain), __name__)
PlayWeights = weights_of("PlayWeights", _PLAY, __name__)
ForesightWeights = weights_of("ForesightWeights", declared(Foresight), __name__)


class ByRole(Section):
    non_dealer: Weights = part(GroupWeights, "For each card of a rank, and for the cards' shape")
    dealer: Weights = part(GroupWeights, "The same for the dealer")


class CribTables(Section):
    non_dealer: Weights = part(CribTable, "The mean points of the opponent's crib, by the two ranks given to it")
    dealer: Weights = part(CribTable, "The mean points of one's own crib, by the two ranks laid in it")


class CribbageModels(Section):
    kept: ByRole = part(ByRole, "The log of how much likelier than by chance a player is to keep four cards")
    laid: ByRole = part(ByRole, "The same for the two cards laid away")
    play: Weights = part(PlayWeights, "Log odds of each card that a player could peg")


class CribbagePolicy(Section):
    discard: Weights = part(DiscardWeights, "Scores each of the 15 discards")
    keep: ByRole = part(ByRole, "Added to that: the points that the four cards kept gain in the pegging")
    crib: CribTables = part(CribTables, "The crib tables")
    pegging: Weights = part(PeggingWeights, "Scores each card that can be played")
    foresight: Weights = part(ForesightWeights, "Added to that, for what may follow the card")


class CribbageClone(Section):
    """A model of how one player plays.

    Its scores are log odds: their size says how surely the player picks the highest.
    """

    discard: Weights = part(DiscardWeights, "As in the policy")
    keep: ByRole = part(ByRole, "As in the policy")
    pegging: Weights = part(PeggingWeights, "As in the policy")


class CribbageStrategy(Strategy[CribbageModels, CribbagePolicy, CribbageClone]):
    models: CribbageModels = part(CribbageModels, "Replaced when new values predict held-out games better")
    policy: CribbagePolicy = part(CribbagePolicy, "Replaced when new values play better")

    def policy_of(self, clone: CribbageClone | None) -> CribbagePolicy:
        return CribbagePolicy(**dict(clone or {}))
