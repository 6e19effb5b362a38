"""What is measured in cribbage."""

from cardtable.rules.cards import RANKS
from stats.estimation.estimates import Breakdown, Measure
from stats.games.cribbage.discards import KINDS
from stats.summary import hidden_cards
from stats.summary.analysis import BY_TENTH

MEASURES = {
    "margin": Measure("Net points a hand", "Points scored less points conceded, by the rules.", "mean"),
    "points": Measure("Points a hand", "Points scored, by the rules.", "mean", digits=1),
    "wins": Measure("Games won", "Over the games that were played to their target."),
    "hand_points": Measure("Hand", "The points of the four cards kept, over the hands that were shown.", "mean"),
    "crib_points": Measure("Crib", "The points of the player's own cribs that were shown.", "mean"),
    "pegging": Measure("Pegging", "Points in the play, where all eight cards were played.", "mean"),
    "net_pegging": Measure("Net pegging", "Those points less the opponent's.", "mean"),
    "misscored": Measure("Misscored", "Hands in which the log gave the player more or fewer points than the cards do."),
    "discard_loss": Measure(
        "Points lost by the discard",
        "The best of the 15 discards' expected points less the one made: the hand's, plus or minus the crib's, if "
        "the starter and the opponent's two cards are any of the 46 unseen.",
        "mean",
    ),
    "best_discard": Measure("Best discards", "Discards that lost nothing by that measure."),
    "crib_given": Measure("Opponent's crib", "The points of the cribs that the player discarded to.", "mean"),
    "crib_risk": Measure("Expected of it", "Their expected points, from the player's two cards alone.", "mean"),
    "conceded": Measure(
        "Conceded on the reply",
        "What the next card of the count scored for the opponent, apart from a go, for each card played while they "
        "had cards left.",
        "mean",
    ),
    "reply_risk": Measure(
        "Expected on the reply", "The same if they score all they can, from the cards that they might hold.", "mean"
    ),
    "needless_risk": Measure(
        "Risk beyond the safest card",
        "That expectation less the safest playable card's. It may be a fair price for points of one's own.",
        "mean",
    ),
    "readability": Measure(
        "Readability",
        "The share of a blind guess's squared error about the player's unplayed cards that the models remove.",
        "ratio",
        "blind_error",
        digits=3,
    ),
    "hand_brier": Measure(
        "Reading the opponent: Brier score",
        "Mean squared error of the chance that the opponent holds each unseen card, at each of the player's plays.",
        "mean",
        "cards",
        digits=4,
    ),
    "held": Measure("Held", "How often the opponent held an unseen card.", weight="cards"),
    "held_predicted": Measure("Predicted", "The chance that the models gave that.", weight="cards"),
}

BREAKDOWNS = {
    "role": Breakdown("Role", ("non-dealer", "dealer").__getitem__),
    "discard": Breakdown("The two cards are", KINDS.__getitem__),
    "count": Breakdown("The count left"),
    "lead": Breakdown("The rank led", RANKS.__getitem__),
    "cards_seen": Breakdown("Cards that they had played"),
    "held_band": BY_TENTH,
}

SCORES = hidden_cards.SCORES | {
    "play_chance": Measure("The mean chance given to the card pegged", "", "mean", digits=3),
}
