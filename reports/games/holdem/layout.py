"""Hold'em's pages."""

from reports.pages.layout import Chart, Layout, Topic

_WINNINGS = ("big_blinds_per_100", "adjusted_per_100")
_BY_POSITION = Chart("Big blinds per 100, by position", _WINNINGS, "position", style="rows")
_OPENING = Chart("Hands played, by position", ("vpip", "pfr", "three_bet"), "position", style="rows")
_SUITED = "Suited hands are above the diagonal."
_GRIDS = (
    Chart("Played", ("vpip",), "starting_hand", f"VPIP, over the hands whose deal the log gives. {_SUITED}", "grid"),
    Chart("Raised", ("pfr",), "starting_hand", "PFR, over the same hands.", "grid"),
    Chart(
        "Hands shown, and whether they had raised",
        ("shown_pfr",),
        "starting_hand",
        "Over the hands known only for being shown, which are mostly the strong ones.",
        "grid",
    ),
)
_RANGES = Topic(
    "Ranges",
    ("range_bits", "range_rank"),
    [
        Chart(
            "Inferred range: played",
            ("inferred_vpip",),
            "inferred_hand",
            f"Cards that the log does not give are spread over the hands that fit the moves. {_SUITED}",
            "grid",
        ),
        Chart(
            "Inferred range: raised",
            ("inferred_pfr",),
            "inferred_hand",
            "The same, for raising before the flop.",
            "grid",
        ),
        Chart(
            "Strength of the hands shown, against the range inferred",
            ("shown_strength", "inferred_strength"),
            "strength_band",
            style="calibration",
        ),
    ],
)

LAYOUT = Layout(
    ranked=("big_blinds_per_100", "vpip"),
    player=(
        Topic(
            "Winnings",
            (*_WINNINGS, "all_in_luck"),
            [
                Chart(
                    "Winnings over time",
                    ("big_blinds", "adjusted_big_blinds"),
                    "Big blinds",
                    "The gap between the lines is luck in all-ins. Hands with no time come first.",
                    "running",
                ),
                _BY_POSITION,
                Chart("Big blinds per 100, by stake", _WINNINGS, "stake", "A stake is named by its big blind.", "rows"),
                Chart("Big blinds per 100, by kind of hand", _WINNINGS, "kind", style="rows"),
                Chart("Big blinds per 100, by month", _WINNINGS, "month", style="rows"),
            ],
        ),
        Topic(
            "Before the flop",
            ("vpip", "pfr", "limp", "three_bet", "fold_to_three_bet", "four_bet", "steal", "fold_to_steal"),
            [_OPENING],
        ),
        Topic("Starting hands", (), _GRIDS),
        Topic(
            "After the flop",
            ("continuation_bet", "fold_to_continuation_bet", "check_raise", "aggression", "aggression_factor"),
            [Chart("By street", ("aggression", "check_raise"), "street", style="rows")],
        ),
        Topic("Showdowns", ("saw_flop", "won_after_flop", "went_to_showdown", "won_at_showdown")),
        _RANGES,
    ),
    everyone=(_RANGES, Topic("What position is worth", ("vpip", "pfr"), [_BY_POSITION, _OPENING])),
)
