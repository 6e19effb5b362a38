"""Gin's pages."""

from reports.pages.layout import Chart, Layout, Topic

_SAFETY = ("picked_up", "risk", "fed_meld")

_RELATION = Chart(
    "By the opponent's play so far",
    _SAFETY,
    "relation",
    "A discard counts under the first line that fits. Near is the same rank or a suit neighbour; beside is a suit "
    "neighbour.",
    "rows",
)
_CALIBRATION = (
    Chart("The opponent's cards", ("held", "held_predicted"), "held_band", style="calibration"),
    Chart("Pickups", ("picked_up", "risk"), "risk_band", style="calibration"),
)

LAYOUT = Layout(
    ranked=("margin", "picked_up"),
    player=(
        Topic(
            "Results",
            ("margin", "wins", "knocks", "gins", "undercuts", "undercut_knocks", "knock_deadwood", "pickups"),
            [
                Chart(
                    "Deadwood by turn",
                    ("deadwood",),
                    "own_turn",
                    "After the discard, in the hands that lasted so long.",
                )
            ],
        ),
        Topic(
            "Discard safety",
            (*_SAFETY, "laid_off", "excess_pickups"),
            [Chart("By rank", _SAFETY, "rank"), Chart("By turn", _SAFETY, "own_turn"), _RELATION],
        ),
        Topic("Reading and being read", ("readability", "hand_brier"), _CALIBRATION),
    ),
    everyone=(
        Topic("What can be inferred", ("hand_brier", "readability"), _CALIBRATION),
        Topic("Which discards are safe", _SAFETY, [_RELATION, Chart("By rank", _SAFETY, "rank")]),
    ),
)
