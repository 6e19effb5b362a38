"""What is measured in Oh Hell."""

from cardtable.games.ohhell.players.tricks import RANKS_BY_HEIGHT
from stats.estimation.estimates import Breakdown, Measure
from stats.summary.analysis import BY_TENTH

MEASURES = {
    "points": Measure("Points a hand", "The logged score, over the hands where it is known.", "mean"),
    "wins": Measure("Games won", "Over the whole games in which every seat's score is known. A tie shares the win."),
    "exact": Measure("Exact bids", "Hands in which the tricks taken equalled the bid."),
    "over": Measure("Overbids", "Hands in which the bid was more than the tricks taken."),
    "under": Measure("Underbids", "Hands in which the bid was less than the tricks taken."),
    "surplus": Measure("Tricks over the bid", "Tricks taken less the bid, on average.", "mean"),
    "hook_cost": Measure(
        "Cost of the hook",
        "Points lost in a hand by bidding last, against the player's other hands of the same game. It is net of what "
        "hearing the other bids gains, and needs the last bidder to be known.",
        "mean",
    ),
    "trump_wins": Measure(
        "Trump", "How often a trump of this rank took a trick: its worth in tricks.", weight="trumps"
    ),
    "side_wins": Measure("Side card", "How often a card of this rank in another suit took a trick.", weight="sides"),
    "tricks": Measure("Tricks taken", "Tricks taken in a hand.", "mean"),
    "tricks_predicted": Measure("Tricks predicted", "What the trick model expected of the dealt cards.", "mean"),
    "tricks_error": Measure(
        "Own tricks: error",
        "Root mean squared error of the tricks predicted from the player's dealt cards.",
        "root",
    ),
    "rival_tricks": Measure("Opponent's tricks", "Tricks taken by an opponent.", "mean"),
    "rival_predicted": Measure("Opponent's tricks predicted", "What the player could expect of them.", "mean"),
    "rival_error": Measure(
        "Opponents' tricks: error",
        "Root mean squared error of each opponent's tricks, predicted from the player's own cards and the known bids.",
        "root",
    ),
    "void": Measure(
        "Hidden voids",
        "How often, between tricks, an opponent had none of a suit and had not shown it.",
        weight="cases",
    ),
    "void_predicted": Measure("Voids predicted", "The chance that the player could give that.", weight="cases"),
    "void_brier": Measure(
        "Voids: Brier score",
        "Mean squared error of the chance that an opponent has none of a suit, between tricks.",
        "mean",
        "cases",
        digits=3,
    ),
}

BREAKDOWNS = {
    "size": Breakdown("Hand size"),
    "bid": Breakdown("Bid"),
    "position": Breakdown("Place in the bidding", lambda place: str(place + 1)),
    "trumps_held": Breakdown("Trumps held"),
    "rank": Breakdown("Rank", RANKS_BY_HEIGHT.__getitem__),
    "tricks_band": Breakdown("Predicted tricks", lambda band: f"{band / 2:g}"),
    "void_band": BY_TENTH,
}

SCORES = {
    "tricks_rmse": Measure("Tricks from the dealt cards: RMSE", "", "root", digits=3),
    "counting_rmse": Measure("The same by counting aces and trumps", "", "root", digits=3),
    "rival_rmse": Measure("An opponent's tricks: RMSE", "", "root", digits=3),
    "void_brier": Measure("Hidden voids: Brier score", "", "mean", digits=4),
    "chance_void_brier": Measure("The same if cards lay at random", "", "mean", digits=4),
}
