"""Turn the rows of PokerNow logs into a transcript."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import polars as pl

from cardtable.games.holdem.events import CHIPS, Limit
from logparse.files.log_text import LogText
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript
from logparse.games.holdem import transcript as t
from logparse.games.holdem.accounts import POKERNOW
from logparse.games.holdem.formats.common import fixed_bets, transcript_of, unparsed, unread
from logparse.games.holdem.formats.pokernow import seats as seating
from logparse.games.holdem.formats.pokernow import sentences as s
from logparse.games.holdem.formats.pokernow.rows import in_order, rows_of, times
from logparse.games.holdem.formats.pokernow.seats import Records
from logparse.games.holdem.formats.pokernow.stakes import with_blinds, with_forced_bets
from logparse.grammar import GrammarError, ParsedLines
from logparse.pipeline.problems import Diagnostics

# In a log that kibitz writes, a hand's first `order` is its number times this.
ROWS_A_HAND = 10_000

# A table's other entries, such as the admin's, are too many to list.
_OF_THE_PLAY = r'(?i)^(?:"|Flop|Turn|River|Uncalled\s+bet|Your\s+hand|Players?\s+stacks|--\s)'
_STAGES: Mapping[int, list[type]] = {
    0: [s.Starts],
    1: [s.Stacks, s.UnnumberedStacks],
    2: [s.Posts, s.Passes, s.Pays, s.Turned, s.Collects],
    3: [s.Ends],
}


def readings(text: str) -> Mapping[int, str]:
    found = {}
    rows = rows_of([LogText(0, PurePath(), text, 1, text)], Diagnostics())
    for line, entry in rows.select("line").hstack(_entries(rows.with_row_index("row"))[0].select("text")).rows():
        try:
            found[line] = repr(s.ENTRIES.parse(entry))
        except GrammarError as error:
            found[line] = f"no record: {error.cause}" if re.match(_OF_THE_PLAY, entry) else "a remark"
    return found


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    rows = in_order(rows_of(logs, diagnostics))
    _, parsed = _entries(rows)
    places = _outlined(rows, parsed.records)
    records = {kind: found.hstack(places[found["row"]]) for kind, found in parsed.records.items()}
    rejected = parsed.rejected.hstack(places[parsed.rejected["row"]])
    of_the_play = pl.col("text").str.contains(_OF_THE_PLAY)
    diagnostics.stray(rejected.filter(rows["damaged"].gather(rejected["row"]), ~of_the_play))

    hands, id_changes = _hands(places, records, rows, diagnostics), records[s.IdChange]
    listed, named = seating.listed_seats(records), _named_steps(records)
    seats = seating.all_seats(listed[s.Seat], named, id_changes)
    seats = seats.join(hands.select(*PLACE, "run", "hand_number"), on=PLACE, maintain_order="left")
    named, strangers = seating.with_seats(named, seats, id_changes)
    turned = records[s.Turned].with_columns(kind=t.BOARD)
    played = with_forced_bets(pl.concat([named.drop("player"), turned], how="diagonal_relaxed").sort("row"))
    payments, unseated = seating.bounty_payments(records[s.Bounty]), strangers.clear()
    if len(payments):
        payments, unseated = seating.with_seats(payments, seats, id_changes)
        seats = seating.with_bounties(seats, payments)
    seats = seating.with_own_cards(seats, records[s.Own], played)
    seats = seating.with_next_stacks(seats, rejected, id_changes)

    hands = _only_holdem(with_blinds(hands, seats, played, records[s.BlindChange]), diagnostics)
    hands = _with_id_changes(_with_buttons(hands, seats, played), id_changes)
    if (hands["limit"] == int(Limit.FIXED_LIMIT)).any():
        hands = hands.join(fixed_bets(played), on=PLACE, how="left", maintain_order="left")
    problems = [
        unread(hands.filter(pl.col("game").is_null()), "the hand is cut off: it has no `starting hand` entry"),
        unread(hands.filter(pl.col("end_line").is_null()), "the hand is cut off: it has no `ending hand` entry"),
        unparsed(listed.rejected, s.SEATS).with_columns(column=pl.lit(1, pl.Int32)),
        unparsed(rejected.filter(of_the_play), s.ENTRIES, fatal=False),
        strangers,
        unseated,
    ]
    return {"holdem": transcript_of(hands, seats, played, problems)}


def _entries(rows: pl.DataFrame) -> tuple[pl.DataFrame, ParsedLines]:
    """Each row's `text` and its record. A text that fits only in PokerNow's letter case and spacing is put in those."""
    texts = rows.select("row", text=pl.col("entry").str.strip_chars())
    parsed = s.ENTRIES.read(texts)
    odd = parsed.rejected.filter(pl.col("text").str.contains(rf"{_OF_THE_PLAY}|^The\s+game's"))
    if odd.is_empty():
        return texts, parsed
    piece, is_name = pl.element(), pl.int_range(pl.len()) % 2 == 1
    plain = pl.when(is_name).then(piece).otherwise(piece.str.to_lowercase().str.replace_all(r"\s+", " "))
    text = pl.col("text").str.split('"').list.eval(plain).list.join('"')
    odd = odd.select("row", text=text.str.head(1).str.to_uppercase() + text.str.slice(1))
    mended = odd.join(s.ENTRIES.read(odd).rejected, on="row", how="anti")
    if mended.is_empty():
        return texts, parsed
    texts = texts.update(mended, on="row")
    return texts, s.ENTRIES.read(texts)


def _outlined(rows: pl.DataFrame, records: Records) -> pl.DataFrame:
    """Each row's `source`, `hand` and `line`. Shows and bounties follow a hand's end, so it runs on to the next one."""
    stages = pl.repeat(None, len(rows), dtype=pl.Int8, eager=True)
    for number, kinds in _STAGES.items():
        for kind in kinds:
            stages = stages.scatter(records[kind]["row"], number)
    rows, stage = rows.select(*LINE, stage=stages), pl.col("stage")
    before = stage.forward_fill().shift().over("source").fill_null(len(_STAGES))
    opens = (stage == 0) | (stage < before)
    return rows.select("source", hand=segments.line_of_last(opens).over("source"), line="line")


def _hands(places: pl.DataFrame, records: Records, rows: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    """A row for each hand. Hands that were dealt one after another at one table have the same `run`."""
    starts = records[s.Starts]
    starts = starts.hstack(rows.select("at", "order")[starts["row"]])
    game = pl.col("game").str.to_lowercase()
    limit = pl.when(game.str.contains("pot limit")).then(int(Limit.POT_LIMIT))
    starts = starts.select(
        *PLACE,
        "game",
        "dealer",
        "hand_number",
        times(starts, diagnostics),
        # An older log has no id, but the row's `order` is the same in every player's copy.
        number=pl.coalesce("number", pl.col("order").cast(pl.String)),
        limit=limit.when(game.str.contains("fixed limit")).then(int(Limit.FIXED_LIMIT)).otherwise(int(Limit.NO_LIMIT)),
        written_by_us=pl.col("order") == pl.col("hand_number") * ROWS_A_HAND,
    )
    ends = records[s.Ends].group_by(PLACE).agg(end_line=pl.col("line").first())
    hands = places.with_row_index("row").filter(pl.col("line") == pl.col("hand")).select(*PLACE, "row")
    hands = hands.join(starts, on=PLACE, how="left", maintain_order="left")
    hands = hands.join(ends, on=PLACE, how="left", maintain_order="left")
    follows = (pl.col("hand_number").diff() == 1) & ~segments.new_source() & pl.col("written_by_us").ne_missing(True)
    run = (~follows.fill_null(False)).cum_sum()
    return hands.with_columns(run=run, site=pl.lit(POKERNOW), unit=pl.lit(CHIPS), rake=0)


def _named_steps(records: Records) -> pl.DataFrame:
    """The steps that name a player."""
    kinds = {s.Posts: t.POST, s.Shows: t.SHOW, s.Refund: t.REFUND, s.Collects: t.COLLECT}
    winners_cards = records[s.Collects].drop_nulls("cards").drop("amount").with_columns(kind=t.SHOW)
    others = (records[one].with_columns(kind=kind) for one, kind in kinds.items())
    return pl.concat([records[s.Passes], records[s.Pays], winners_cards, *others], how="diagonal_relaxed")


def _only_holdem(hands: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    game = pl.col("game").str.to_lowercase()
    reason = (
        pl.when(game.str.contains("omaha"))
        .then(pl.lit("Omaha"))
        .when(~game.str.contains("hold|^[^a-z]*(dead button)?[^a-z]*$"))
        .then(pl.lit("a game that is not known"))
    )
    diagnostics.skip(hands.filter(reason.is_not_null()), reason)
    return hands.filter(reason.is_null())


def _with_buttons(hands: pl.DataFrame, seats: pl.DataFrame, played: pl.DataFrame) -> pl.DataFrame:
    """The hands with the dealer's seat. A bomb pot has no blinds to tell a dead button by, so its first move does."""
    dealers = seats.select(*PLACE, dealer="player", button="seat").unique([*PLACE, "dealer"])
    hands = hands.join(dealers, on=[*PLACE, "dealer"], how="left", maintain_order="left")
    bombs = played.filter("bomb").join(hands.filter(pl.col("button").is_null()), on=PLACE, how="semi")
    if bombs.is_empty():
        return hands
    moves = played.join(bombs, on=PLACE, how="semi", maintain_order="left")
    first = pl.col("seat").filter(pl.col("kind").is_between(t.FOLD, t.RAISE_TO)).first()
    found = moves.group_by(PLACE).agg(button=(first - 1) % (pl.col("seat").max() + 1))
    return hands.update(found, on=PLACE)


def _with_id_changes(hands: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """The hands, with each change of a player's id on the nearest one in its file."""
    if changes.is_empty():
        return hands
    changes = changes.select("source", "row", "old", "new").join_asof(
        hands.select(*PLACE, "row"), on="row", by="source", strategy="nearest", check_sortedness=False
    )
    changes = changes.group_by(PLACE).agg(id_changes=pl.struct("old", "new"))
    return hands.join(changes, on=PLACE, how="left", maintain_order="left")
