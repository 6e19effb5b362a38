"""Cribbage's pages."""

from reports.pages.layout import Chart, Layout, Topic

_CRIB, _REPLY = ("crib_given", "crib_risk"), ("conceded", "reply_risk")

_GIVEN = Chart("By the two cards given", _CRIB, "discard", "A discard counts under the first line that fits.", "rows")
_PEGGING = (
    Chart("By the count left", _REPLY, "count"),
    Chart("By the opening lead", _REPLY, "lead", "The non-dealer's first card."),
)
_READING = (
    Chart("The opponent's cards", ("held", "held_predicted"), "held_band", style="calibration"),
    Chart("Readability as the play goes on", ("readability",), "cards_seen"),
)

LAYOUT = Layout(
    ranked=("margin", "discard_loss"),
    player=(
        Topic(
            "Points",
            ("margin", "wins", "points", "hand_points", "crib_points", "pegging", "net_pegging", "misscored"),
            [Chart("By role", ("points", "hand_points", "pegging"), "role", style="rows")],
        ),
        Topic(
            "Discards",
            ("discard_loss", "best_discard", *_CRIB),
            [Chart("Points lost by role", ("discard_loss",), "role", style="rows"), _GIVEN],
        ),
        Topic("Pegging safety", (*_REPLY, "needless_risk"), _PEGGING),
        Topic("Reading and being read", ("readability", "hand_brier"), _READING),
    ),
    everyone=(
        Topic("What can be inferred", ("hand_brier", "readability"), _READING),
        Topic("Which discards are safe", _CRIB, [_GIVEN]),
        Topic("Which plays are safe", _REPLY, _PEGGING),
    ),
)
