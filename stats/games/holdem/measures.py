"""What is measured in hold'em. Each rate is over the chances that the player really had."""

from cardtable.games.holdem.events import Street
from cardtable.games.holdem.ranking import STARTING_HANDS
from stats.estimation.estimates import Breakdown, Measure
from stats.games.holdem import stakes

POSITIONS = ("Early", "Middle", "Cutoff", "Button", "Small blind", "Big blind")
EARLY, MIDDLE, CUTOFF, BUTTON, SMALL_BLIND, BIG_BLIND = range(len(POSITIONS))

MEASURES = {
    "big_blinds_per_100": Measure(
        "Big blinds per 100", "Net winnings after rake, for each 100 hands dealt.", "mean", digits=1
    ),
    "adjusted_per_100": Measure(
        "All-in adjusted",
        "The same, with each all-in before the river paid at its average over the cards to come.",
        "mean",
        digits=1,
    ),
    "all_in_luck": Measure(
        "Luck in all-ins", "Big blinds won beyond the average, for each all-in before the river.", "mean", digits=1
    ),
    "vpip": Measure("VPIP", "Called or raised before the flop, of the hands with a choice there. A walk is none."),
    "pfr": Measure("PFR", "Raised before the flop, of the hands with a choice there."),
    "limp": Measure("Open limp", "Only called, when all before had folded."),
    "three_bet": Measure("3-bet", "Raised, when facing exactly one raise before the flop and able to."),
    "fold_to_three_bet": Measure("Fold to 3-bet", "Folded, having made the first raise and met exactly one more."),
    "four_bet": Measure("4-bet", "Raised, when facing exactly two raises before the flop and able to."),
    "steal": Measure("Steal", "Raised from the cutoff, button or small blind, when all before had folded."),
    "fold_to_steal": Measure("Fold to steal", "Folded a blind to such a raise that nobody had called."),
    "continuation_bet": Measure(
        "Continuation bet", "Bet the flop, having made the last raise before it, when nobody had yet bet."
    ),
    "fold_to_continuation_bet": Measure("Fold to continuation bet", "Folded to such a bet that nobody had raised."),
    "check_raise": Measure("Check-raise", "Raised, when facing a bet after checking on that street and able to."),
    "aggression": Measure("Aggression", "Bets and raises after the flop, of all moves there but checks."),
    "aggression_factor": Measure(
        "Aggression factor", "Bets and raises after the flop, for each call.", "ratio", "calls"
    ),
    "saw_flop": Measure("Saw the flop", "Of the hands dealt."),
    "won_after_flop": Measure(
        "Won after the flop", "Won some of the pot, of the hands in which the player saw the flop."
    ),
    "went_to_showdown": Measure("Went to showdown", "Of the hands in which the player saw the flop."),
    "won_at_showdown": Measure("Won at showdown", "Won some of the pot, of the player's showdowns."),
    "shown_pfr": Measure("Raised, of those shown", "Raised before the flop, of the hands known only for being shown."),
}

TOTALS = {"big_blinds": "Won", "adjusted_big_blinds": "All-in adjusted"}

BREAKDOWNS = {
    "position": Breakdown("Position", POSITIONS.__getitem__),
    "stake": Breakdown("Stake", stakes.label, parts_kinds=True),
    "kind": Breakdown("Kind of hand", stakes.KINDS.__getitem__),
    "month": Breakdown("Month", lambda month: f"{month // 12}-{month % 12 + 1:02}"),
    "street": Breakdown("Street", lambda street: str(Street(street)).capitalize()),
    "starting_hand": Breakdown("Starting hand", STARTING_HANDS.__getitem__),
}
