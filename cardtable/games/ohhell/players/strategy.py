"""Oh Hell's part of the parameter file. Its defaults are the baseline's rule of thumb."""

from dataclasses import replace

from cardtable.games.ohhell.players.bidding import BidLean, Doubt, OneCardTell
from cardtable.games.ohhell.players.heuristic import Appetite, CardOutlook, Foresight, Plain
from cardtable.games.ohhell.players.inference import RivalClues, VoidClues
from cardtable.games.ohhell.players.tricks import RANKS_BY_HEIGHT, Shape
from cardtable.players.schema import Feature, Section, Strategy, Weights, declared, part, weights_of

_TRUMPS = {rank: Feature("", 1.0) for rank in RANKS_BY_HEIGHT}
_SIDE_CARDS = {rank: Feature("", float(rank == "A")) for rank in RANKS_BY_HEIGHT}
_SEEKING = declared(Plain)
_DUCKING = {name: replace(feature, untuned=-feature.untuned + 0.0) for name, feature in _SEEKING.items()}
_SPREAD = {"bids": Feature("The standard deviation of its bids about those card values", 0.7)}

TrumpValues = weights_of("TrumpValues", _TRUMPS, __name__, by_size=True)
SideValues = weights_of("SideValues", _SIDE_CARDS, __name__, by_size=True)
ShapeValues = weights_of("ShapeValues", declared(Shape), __name__, by_size=True)
VoidWeights = weights_of("VoidWeights", declared(VoidClues), __name__)
RivalWeights = weights_of("RivalWeights", declared(RivalClues), __name__)
BidWeights = weights_of("BidWeights", declared(BidLean), __name__)
DoubtWeights = weights_of("DoubtWeights", declared(Doubt), __name__)
TellWeights = weights_of("TellWeights", declared(OneCardTell), __name__)
OutlookWeights = weights_of("OutlookWeights", declared(CardOutlook), __name__)
AppetiteWeights = weights_of("AppetiteWeights", declared(Appetite), __name__)
SeekingWeights = weights_of("SeekingWeights", _SEEKING | declared(Foresight), __name__)
DuckingWeights = weights_of("DuckingWeights", _DUCKING | declared(Foresight), __name__)
PlainSeeking = weights_of("PlainSeeking", _SEEKING, __name__)
PlainDucking = weights_of("PlainDucking", _DUCKING, __name__)
Spread = weights_of("Spread", _SPREAD, __name__)


class TrickValues(Section):
    trump_cards: Weights = part(TrumpValues, "Tricks for each trump, with four hands of 3, 7 and 12 cards")
    side_cards: Weights = part(SideValues, "Tricks for each other card, at the same three sizes")
    shape_points: Weights = part(ShapeValues, "Tricks for the hand's shape, at the same three sizes")


class OhHellModels(Section):
    tricks: TrickValues = part(TrickValues, "The tricks that a seat takes, from its dealt cards")
    voids: Weights = part(VoidWeights, "Log odds that an opponent has none of a suit")
    rivals: Weights = part(RivalWeights, "The tricks that an opponent takes, once the bids are in")


class OhHellPolicy(Section):
    tricks: TrickValues = part(TrickValues, "The card values that bids start from")
    bid: Weights = part(BidWeights, "Added to those tricks, to give the estimate")
    doubt: Weights = part(DoubtWeights, "How the tricks lie about that. With no spread, the nearest bid is made")
    tells: Weights = part(TellWeights, "Log odds that an opponent bids 1 in a one-card hand")
    seeking: Weights = part(SeekingWeights, "Scores each card while tricks differ from the bid")
    ducking: Weights = part(DuckingWeights, "Scores each card while tricks equal the bid")
    can_win: Weights = part(OutlookWeights, "Log odds that a card can be made to win a later trick")
    must_win: Weights = part(OutlookWeights, "Log odds that a card will win one against my wishes")
    appetite: Weights = part(AppetiteWeights, "Log odds that an opponent wins a trick when it can")


class OhHellClone(Section):
    """A model of how one player plays.

    Its card scores are log odds: their size says how surely the player picks the highest.
    """

    tricks: TrickValues = part(TrickValues, "The card values that its bids follow")
    spread: Weights = part(Spread, "How far its bids stray")
    seeking: Weights = part(PlainSeeking, "Scores each card while tricks differ from the bid")
    ducking: Weights = part(PlainDucking, "Scores each card while tricks equal the bid")


class OhHellStrategy(Strategy[OhHellModels, OhHellPolicy, OhHellClone]):
    models: OhHellModels = part(OhHellModels, "Replaced when new values predict held-out games better")
    policy: OhHellPolicy = part(OhHellPolicy, "Replaced when new values play better")

    def policy_of(self, clone: OhHellClone | None) -> OhHellPolicy:
        return OhHellPolicy.model_validate(
            {} if clone is None else clone.model_dump(exclude={"spread"}, serialize_as_any=True)
        )
