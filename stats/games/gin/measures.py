"""What is measured in gin."""

from cardtable.rules.cards import RANKS
from stats.estimation.estimates import Breakdown, Measure
from stats.games.gin.positions import RELATIONS
from stats.summary import hidden_cards
from stats.summary.analysis import BY_TENTH

LAST_TURN = 15

MEASURES = {
    "margin": Measure("Net points a hand", "Points scored less points conceded, over all hands.", "mean", digits=1),
    "points": Measure("Points a hand", "Points scored, over all hands.", "mean", digits=1),
    "wins": Measure("Games won", "Over the games that ended, by forfeit too. A draw is half a win."),
    "knocks": Measure("Knocks", "Hands that the player ended with a knock that was not gin."),
    "gins": Measure("Gins", "Hands that the player ended with gin."),
    "undercuts": Measure("Undercuts", "Hands that the player won by undercutting."),
    "undercut_knocks": Measure("Knocks undercut", "The player's knocks that lost."),
    "knock_deadwood": Measure("Deadwood at a knock", "The deadwood that the player knocked with.", "mean", digits=1),
    "pickups": Measure("Upcards taken", "Draws that took the upcard."),
    "deadwood": Measure("Deadwood", "The least deadwood of the ten cards kept.", "mean", digits=1),
    "picked_up": Measure("Discards picked up", "Of the discards that a draw followed, those that it took."),
    "risk": Measure("Predicted risk", "The chance of a pickup, judged from what the discarder could know."),
    "excess_pickups": Measure(
        "Pickups beyond the risk", "Pickups less predicted risk, for each 100 discards.", "mean", digits=1
    ),
    "fed_meld": Measure(
        "Fed a meld", "Discards that were picked up, and were in the taker's best melds after that turn."
    ),
    "laid_off": Measure("Laid off", "Discards that were picked up, and later laid off on the discarder's melds."),
    "readability": Measure(
        "Readability",
        "The share of a blind guess's squared error about the player's hidden cards that the hand model removes.",
        "ratio",
        "blind_error",
        digits=3,
    ),
    "hand_brier": Measure(
        "Reading the opponent: Brier score",
        "Mean squared error of the chance that the opponent holds each unknown card, at each of the player's discards.",
        "mean",
        "cards",
        digits=3,
    ),
    "held": Measure("Held", "How often the opponent held an unknown card.", weight="cards"),
    "held_predicted": Measure("Predicted", "The chance that the hand model gave that.", weight="cards"),
}

BREAKDOWNS = {
    "rank": Breakdown("Rank", RANKS.__getitem__),
    "own_turn": Breakdown("Player's turn", lambda turn: f"{turn}+" if turn == LAST_TURN else str(turn)),
    "knocked_with": Breakdown("Deadwood at the knock"),
    "relation": Breakdown("The discard is", RELATIONS.__getitem__),
    "risk_band": BY_TENTH,
    "held_band": BY_TENTH,
}

SCORES = hidden_cards.SCORES | {
    "pickup_auc": Measure("Pickups: area under the ROC curve", "", "mean", digits=3),
}
