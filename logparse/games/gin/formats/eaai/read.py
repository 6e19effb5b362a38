"""The engine's sentences as gin steps."""

from collections.abc import Mapping, Sequence

import polars as pl

from cardtable.games.gin.events import Ending
from cardtable.games.gin.rules import EAAI
from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript, conform
from logparse.games.gin import transcript
from logparse.games.gin.formats.eaai import sentences as said
from logparse.games.gin.transcript import steps
from logparse.grammar import ParsedLines
from logparse.pipeline import names
from logparse.pipeline.problems import Diagnostics

_PLAYING, _CLOSING = 4, 5
_AWARDS = (said.Scores, said.ScoresGin, said.Undercuts)
_FORFEITS = (said.MeldsIllegally, said.DiscardsIllegally, said.KnocksIllegally)
_IN_PLAY = (said.Declines, said.Draws, said.Discards, said.Holds, said.HoldsMelds)
_SHOWN = (said.Knocks, said.GoesGin, said.Defends, said.LaysOff, said.LeftWith)
_STAGES: dict[type, int | pl.Expr] = {
    said.Dealt: pl.col("seat"),
    said.Starts: 2,
    said.FirstUpcard: 3,
    **dict.fromkeys(_IN_PLAY + _SHOWN, _PLAYING),
    **dict.fromkeys((*_AWARDS, *_FORFEITS, said.Cancelled, said.TableHeading, said.Total, said.Wins), _CLOSING),
}


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    parsed = _without_false_totals(_sentences(lines_of(logs)), diagnostics)
    all_steps, records = _steps(parsed), segments.outline(parsed, _STAGES)
    if len(echoes := all_steps.filter(_is_echo()).select(LINE)):
        diagnostics.count("stray", echoes)
        heard = {
            kind: rows.join(echoes, on=LINE, how="anti", maintain_order="left") for kind, rows in parsed.records.items()
        }
        parsed = ParsedLines(heard, parsed.rejected)
        records = segments.outline(parsed, _STAGES)
    all_steps = segments.placed(all_steps.drop("hand"), records).select(transcript.STEPS.names())

    unread = parsed.rejected.with_columns(faulty=pl.col("committed") | pl.col("text").str.contains(said.OWN_LINE))
    diagnostics.stray(unread.filter(~pl.col("faulty")))
    unread = segments.explained(segments.place_rejected(unread, records, _CLOSING), said.SENTENCES)
    segments.report_between_hands(unread, pl.col("text").str.contains(said.FIRST_LINE), diagnostics)

    totals = segments.placed(parsed[said.Total], records)
    hands = conform(_games(all_steps, totals), transcript.HANDS, rules=EAAI.name, **names.players_of(logs))
    return {
        "gin": {
            "hands": hands,
            "steps": all_steps,
            "unread": conform(unread.drop_nulls("hand"), transcript.UNREAD),
        }
    }


def _sentences(lines: pl.DataFrame) -> ParsedLines:
    """The grammar finds a sentence after someone else's output. This finds one before it too."""
    parsed = said.SENTENCES.read(lines)
    trimmed = parsed.rejected.select(*LINE, pl.col("text").str.extract(said.BEFORE_OTHERS_OUTPUT)).drop_nulls()
    if trimmed.is_empty():
        return parsed
    again = said.SENTENCES.read(trimmed)
    recovered = trimmed.join(again.rejected, on=LINE, how="anti")
    return ParsedLines(
        {kind: pl.concat([rows, again[kind]]).sort(LINE) for kind, rows in parsed.records.items()},
        parsed.rejected.join(recovered, on=LINE, how="anti", maintain_order="left"),
    )


def _is_echo() -> pl.Expr:
    """Whether a step repeats the one before. None can come twice running, so it is a bot's or a logger's echo."""
    facts = pl.col("source", "kind", "seat", "card", "cards", "number")
    return pl.all_horizontal(facts.eq_missing(facts.shift())) & (pl.col("line") != pl.col("line").shift())


def _without_false_totals(parsed: ParsedLines, diagnostics: Diagnostics) -> ParsedLines:
    """Drop the lines of two numbers that are not under the score table's heading. Bots print such lines too."""
    totals = parsed[said.Total].with_columns(heading=(pl.col("line") - 1 - pl.col("seat")).cast(pl.Int32))
    headings = parsed[said.TableHeading].rename({"line": "heading"})
    diagnostics.count("stray", totals.join(headings, on=["source", "heading"], how="anti"))
    real = totals.join(headings, on=["source", "heading"], how="semi", maintain_order="left")
    return ParsedLines(parsed.records | {said.Total: real}, parsed.rejected)


def _steps(parsed: ParsedLines) -> pl.DataFrame:
    def melds(kind: type) -> pl.DataFrame:
        return steps(
            transcript.MELD,
            parsed[kind].select("source", "line", "seat", cards="melds").explode("cards"),
            part=1,
        )

    forfeits = pl.concat(parsed[kind].select(*LINE, "seat") for kind in _FORFEITS)
    flattened = parsed[said.HoldsMelds].with_columns(cards=pl.col("groups").list.eval(pl.element().explode()))
    return transcript.in_order(
        [
            steps(transcript.DEAL, parsed[said.Dealt]),
            steps(transcript.START, parsed[said.Starts]),
            steps(transcript.TURN_UP, parsed[said.FirstUpcard]),
            steps(transcript.DECLINE, parsed[said.Declines]),
            steps(transcript.DRAW, parsed[said.Draws]),
            steps(transcript.DISCARD, parsed[said.Discards]),
            steps(transcript.SHOW_HAND, parsed[said.Holds]),
            steps(transcript.SHOW_HAND, flattened),
            steps(transcript.CALL, parsed[said.Knocks].drop("cards"), number=Ending.KNOCK.value),
            steps(transcript.CALL, parsed[said.GoesGin], number=Ending.GIN.value),
            *map(melds, (said.Knocks, said.GoesGin, said.Defends)),
            steps(transcript.SHOW_DEADWOOD, parsed[said.Knocks], part=2),
            steps(transcript.LAY_OFF, parsed[said.LaysOff]),
            steps(transcript.SHOW_DEADWOOD, parsed[said.LeftWith]),
            *(steps(transcript.AWARD, parsed[kind]) for kind in _AWARDS),
            steps(transcript.VOID, parsed[said.Cancelled]),
            steps(transcript.FORFEIT, forfeits),
            steps(transcript.WIN, forfeits, part=1, seat=1 - pl.col("seat")),
            steps(transcript.WIN, parsed[said.Wins]),
        ]
    )


def _games(all_steps: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """Each hand with its `game`. One starts after a win, or where the table starts again from nothing."""
    awarded = pl.col("number").filter(pl.col("kind") == transcript.AWARD).sum()
    hands = all_steps.group_by(PLACE, maintain_order=True).agg(
        won=(pl.col("kind") == transcript.WIN).any(), awarded=awarded
    )
    tables = totals.group_by(PLACE).agg(pl.col("total").sum(), rows=pl.len()).filter(rows=2)
    hands = hands.join(tables, on=PLACE, how="left", maintain_order="left")
    restarted = (pl.col("total") == pl.col("awarded")) & (pl.col("total").forward_fill().shift() > 0)
    opens = segments.new_source() | pl.col("won").shift() | restarted.fill_null(False)
    return hands.with_columns(game=segments.line_of_last(opens, "hand"))
