"""What a hand's heading says of its game, its limit and its money."""

import polars as pl

from cardtable.games.holdem.events import CHIPS, PLAY_CHIPS, TOURNAMENT_CHIPS, Limit
from logparse.games.holdem.formats.tokens import CURRENCIES

HOLDEM, UNKNOWN_GAME = "Hold'em", "a game that is not known"

# The first pattern that a title has says which it is.
_GAMES = {
    "Omaha": "omaha|courchevel",
    "stud": "stud|razz|7 ?card",
    "draw": "draw|lowball|badugi",
    "short-deck hold'em": r"6\+|six plus|short ?deck",
    HOLDEM: "hold.?em",
}
_LIMITS = {
    int(Limit.NO_LIMIT): r"no.?limit|\b(?:NL|SL|БЛ)\b",
    int(Limit.POT_LIMIT): r"pot.?limit|\b(?:PL|LP|ПЛ)\b",
    int(Limit.FIXED_LIMIT): r"limit|\b(?:FL|L|LZ)\b",
}
_PLAY_MONEY = "(?i)play money|practice play"


def described(hands: pl.DataFrame, limit: Limit | pl.Expr = Limit.NO_LIMIT, named_by_bets: bool = True) -> pl.DataFrame:
    """The hands with their `limit`, stakes and `unit`, and a `reason` to skip those of another game.

    `limit` is for a title that names none. A fixed limit's stakes are its two bets if it is `named_by_bets`.
    """
    title = pl.col("title")
    titles = hands.select(title.unique()).with_columns(
        variant=pl.coalesce(
            *(pl.when(title.str.contains(f"(?i){sign}")).then(pl.lit(game)) for game, sign in _GAMES.items()),
            pl.lit(UNKNOWN_GAME),
        ),
        limit=pl.coalesce(pl.when(title.str.contains(f"(?i){sign}")).then(kind) for kind, sign in _LIMITS.items()),
    )
    hands = hands.join(titles, on="title", how="left", maintain_order="left")
    hands = hands.with_columns(pl.col("limit").fill_null(int(limit) if isinstance(limit, Limit) else limit))
    fixed = pl.col("limit") == int(Limit.FIXED_LIMIT)
    small, big = (
        pl.when(fixed & named_by_bets).then(bets).otherwise(name)
        for bets, name in ((pl.col("low") // 2, "low"), ("low", "high"))
    )
    currency = pl.col("seat_text").str.extract(
        rf"\([^()]*?([{''.join(one for one in CURRENCIES if len(one) == 1)}])[^()]*\)[^()]*$"
    )
    return hands.with_columns(
        reason=pl.when(pl.col("variant") != HOLDEM).then("variant"),
        small_blind=small,
        big_blind=pl.when(big > 0).then(big),
        small_bet=pl.when(fixed).then(big),
        big_bet=pl.when(fixed).then("high" if named_by_bets else 2 * big),
        unit=pl.when(pl.col("tournament").is_not_null())
        .then(pl.lit(TOURNAMENT_CHIPS))
        .when(pl.col("about").str.contains(_PLAY_MONEY))
        .then(pl.lit(PLAY_CHIPS))
        .otherwise(currency.replace_strict(CURRENCIES, default=CHIPS, return_dtype=pl.String)),
    )
