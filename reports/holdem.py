"""Hold'em's pages."""

from reports.layout import Chart, Layout, Topic

_WINNINGS = ("big_blinds_per_100", "adjusted_per_100")
_BY_POSITION = Chart("Big blinds per 100, by position", _WINNINGS, "position", style="rows")
_OPENING = Chart("Hands played, by position", ("vpip", "pfr", "three_bet"), "position", style="rows")

LAYOUT = Layout(
    ranked=("big_blinds_per_100", "vpip"),
    player=(
        Topic(
            "Winnings",
            (*_WINNINGS, "all_in_luck"),
            [
                _BY_POSITION,
                Chart("Big blinds per 100, by stake", _WINNINGS, "stake", "A stake is named by its big blind.", "rows"),
            ],
        ),
        Topic(
            "Before the flop",
            ("vpip", "pfr", "limp", "three_bet", "fold_to_three_bet", "four_bet", "steal", "fold_to_steal"),
            [_OPENING],
        ),
        Topic(
            "After the flop",
            ("continuation_bet", "fold_to_continuation_bet", "check_raise", "aggression", "aggression_factor"),
            [Chart("By street", ("aggression", "check_raise"), "street", style="rows")],
        ),
        Topic("Showdowns", ("saw_flop", "won_after_flop", "went_to_showdown", "won_at_showdown")),
    ),
    everyone=(Topic("What position is worth", ("vpip", "pfr"), [_BY_POSITION, _OPENING]),),
)
