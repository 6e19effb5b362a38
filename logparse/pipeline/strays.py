"""Telling hands that could not be read from titles and other programs' output."""

from collections.abc import Iterable, Sequence

import polars as pl

from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import LINE, Transcript
from logparse.pipeline.problems import Cause, Diagnostics

_CARD = (
    r"(?i)\b(?:(?:10|[2-9TJQKA])(?:[CDHS]\b|[♣♦♥♠])|[CDHS](?:10|[2-9TJQKA])\b|\w+ of (?:clubs|diamonds|hearts|spades))"
)
_MOVE = (
    r"(?i)\b(?:folds?|checks?|calls?|bets?|raises?|blinds?|deal[st]?|draws?|discards?|knocks?|bids?|plays?|tricks?)\b"
)
_FEWEST_LINES, _FEWEST_CARDS = 4, 4


def warn_of_unread_hands(logs: Sequence[LogText], transcripts: Iterable[Transcript], diagnostics: Diagnostics) -> None:
    """Turn each run of stray lines that lies between hands, and tells of cards and moves, into a warning."""
    strays, diagnostics.strays = diagnostics.strays, []
    logs = [log for log in logs if diagnostics.counts[log.source, "stray"] >= _FEWEST_LINES]
    if not logs or not strays:
        return
    starts = [transcript["hands"].select("source", line="hand") for transcript in transcripts]
    lines = lines_of(logs).with_columns(stray=_among(strays))
    ends_between_hands = (segments.new_source() | _among(starts)).shift(-1, fill_value=True)
    lines = lines.with_columns(run=pl.struct("source", "stray").rle_id(), between=ends_between_hands).filter("stray")
    text = pl.col("text")
    runs = (
        lines.filter(pl.col("between").last().over("run"))
        .group_by("run", maintain_order=True)
        .agg(
            pl.col(LINE).first(),
            last=pl.col("line").last(),
            size=pl.len(),
            telling=(text.str.contains(_CARD) | text.str.contains(_MOVE)).sum(),
            cards=text.str.extract_all(_CARD).explode().drop_nulls().n_unique(),
        )
        .filter(pl.col("telling") >= _FEWEST_LINES, pl.col("cards") >= _FEWEST_CARDS)
    )
    message = "lines {line} to {last} look like hands, but fit no format that kibitz reads"
    diagnostics.report("warning", runs, lambda run: Cause(message.format(**run)))
    for source, size in runs.select("source", "size").rows():
        diagnostics.counts[source, "stray"] -= size


def _among(places: Sequence[pl.DataFrame]) -> pl.Expr:
    place = pl.col("source").cast(pl.Int64) * 2**32 + pl.col("line")
    return place.is_in(pl.concat(places).select(place).to_series().implode()) if places else pl.lit(False)
