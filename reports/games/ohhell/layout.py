"""Oh Hell's pages."""

from reports.pages.layout import Chart, Layout, Topic

_ACCURACY = ("exact", "over", "under")

_CARDS = Topic(
    "What each card is worth",
    (),
    [
        Chart(
            "Tricks taken by a card",
            ("trump_wins", "side_wins"),
            "rank",
            "How often a card of each rank took a trick, over all hand sizes.",
        )
    ],
)
_INFERENCE = Topic(
    "What can be inferred",
    ("tricks_error", "rival_error", "void_brier"),
    [
        Chart("Own tricks, from the dealt cards", ("tricks", "tricks_predicted"), "tricks_band", style="calibration"),
        Chart("An opponent's tricks", ("rival_tricks", "rival_predicted"), "tricks_band", style="calibration"),
        Chart("An opponent's hidden voids", ("void", "void_predicted"), "void_band", style="calibration"),
    ],
)

LAYOUT = Layout(
    ranked=("points", "exact"),
    player=(
        Topic(
            "Bidding",
            ("points", "wins", *_ACCURACY, "surplus", "hook_cost"),
            [
                Chart("By hand size", _ACCURACY, "size"),
                Chart("How often each bid is made", ("exact",), "bid", style="shares"),
                Chart("By bid", _ACCURACY, "bid"),
                Chart(
                    "By place in the bidding",
                    _ACCURACY,
                    "position",
                    "Only hands where the log proves the place. The first bidder leads; the last is under the hook.",
                ),
                Chart("By trumps held", _ACCURACY, "trumps_held"),
            ],
        ),
        _CARDS,
        _INFERENCE,
    ),
    everyone=(_INFERENCE, _CARDS),
)
