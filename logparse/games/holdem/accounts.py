"""Who is who: one name for each PokerNow player, and two players for one name that is met in two rooms."""

from collections.abc import Collection, Iterable, Sequence

import polars as pl

from logparse.formats.interface import PLACE, Transcript
from logparse.pipeline.names import FIELD

POKERNOW = "PokerNow"

# PokerNow counts as no room, since its names carry an id and so cannot be a stranger's.
_ROOM = pl.col("site").str.to_lowercase().str.replace_all(r"\W", "").replace(["", POKERNOW.lower()], None)
# `nickname @ id`, or with `#` in the oldest logs.
_NAME = r"^(?s:(.*)) [@#] (\S+)$"


def account_of(name: pl.Expr) -> pl.Expr:
    """The id in a player's name, or the whole name if it has none."""
    return pl.coalesce(name.str.extract(_NAME, 2), name)


def latest_ids(changes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """What each changed id has become, given the old and the new id of each change, oldest first."""
    successor: dict[str, str] = {}
    for old, new in changes:
        if old != new:
            successor.pop(new, None)  # it is in use again
            successor.pop(old, None)  # so that the changes stay in order
            successor[old] = new
    for old, new in reversed(successor.items()):
        successor[old] = successor.get(new, new)
    return successor


def usual_names(transcripts: Sequence[tuple[pl.LazyFrame, pl.LazyFrame]]) -> dict[str, str]:
    """The name to show in place of each other name of a player, given the `hands` and `seats` of all that is read.

    It has the nickname under which they played most hands, or the latest of those, and their latest id.
    """
    found = pl.collect_all(hands.select((pl.col("site") == POKERNOW).any()) for hands, _ in transcripts)
    wanted = [transcript for transcript, some in zip(transcripts, found, strict=True) if some.item()]
    if not wanted:
        return {}
    wanted = [(hands.filter(site=POKERNOW), seats) for hands, seats in wanted]
    changes = pl.concat(hands.select("time", "id_changes").drop_nulls("id_changes") for hands, _ in wanted).collect()
    changes = changes.sort("time", maintain_order=True)["id_changes"].explode().struct.unnest()
    names = pl.concat(seats.select(pl.col("player").unique()) for _, seats in wanted).unique().collect()
    names = names.with_columns(
        nickname=pl.col("player").str.extract(_NAME, 1),
        account=account_of(pl.col("player")).replace(latest_ids(changes.rows())),
    ).drop_nulls()
    names = names.filter(pl.col("account").is_duplicated() | (pl.col("account") != account_of(pl.col("player"))))
    if names.is_empty():
        return {}

    sat = pl.concat(
        seats.join(names.lazy(), on="player").join(hands, on=PLACE).select(*names.columns, "number", "time")
        for hands, seats in wanted
    ).collect()
    # A hand that is in several logs counts once.
    hands_played = pl.col("number").drop_nulls().n_unique() + pl.col("number").null_count()
    uses = sat.group_by("account", "nickname").agg(hands=hands_played, time=pl.col("time").max())
    usual = uses.sort("hands", "time", "nickname").unique("account", keep="last")
    usual = usual.select("account", usual=pl.format("{} @ {}", "nickname", "account"))
    renamed = sat.select("player", "account").unique().join(usual, on="account")
    return dict(renamed.filter(pl.col("player") != pl.col("usual")).select("player", "usual").rows())


def namesakes(transcripts: Sequence[tuple[pl.LazyFrame, pl.LazyFrame]]) -> set[str]:
    """The names that are met in more than one room, given the `hands` and `seats` of all that is read."""
    rooms = pl.concat(hands.select(_ROOM.unique()) for hands, _ in transcripts).drop_nulls().unique().collect()
    if len(rooms) < 2:
        return set()
    sat = (seats.join(hands, on=PLACE).select("player", _ROOM).drop_nulls().unique() for hands, seats in transcripts)
    names = pl.concat(sat).unique().collect()["player"]
    return set(names.filter(names.is_duplicated())) - {FIELD}


def told_apart(transcript: Transcript, names: Collection[str]) -> Transcript:
    """The transcript with the room after each of those names, as in `Ann (Winamax)`."""
    seats = transcript["seats"].join(
        transcript["hands"].select(*PLACE, "site"), on=PLACE, how="left", maintain_order="left"
    )
    qualified = pl.when(pl.col("player").is_in(list(names))).then(pl.format("{} ({})", "player", "site"))
    return {**transcript, "seats": seats.with_columns(player=pl.coalesce(qualified, "player")).drop("site")}
