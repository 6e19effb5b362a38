"""From PHH hands to a transcript."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
import rtoml

from logparse import segments
from logparse.files.decoding import LogText
from logparse.format import PLACE, Transcript
from logparse.formats.holdem.common import steps, transcript_of, unread
from logparse.formats.holdem.phh import sentences as s
from logparse.formats.holdem.phh.documents import Document, FieldError, documents
from logparse.formats.holdem.phh.rows import LIMITS, Rows
from logparse.holdem import transcript as t
from logparse.problems import Cause, Findings

_OTHER_GAMES = {
    "NS": "short-deck hold'em",
    **dict.fromkeys(("PO", "FO/8"), "Omaha"),
    **dict.fromkeys(("F7S", "F7S/8", "FR"), "stud"),
    **dict.fromkeys(("N2L1D", "F2L3D", "FB"), "draw"),
}


def readings(text: str) -> Mapping[int, str]:
    found = {}
    for document in documents(text, 1):
        try:
            document.load()
            actions = document.texts("actions")
        except ValueError as error:
            found[document.line] = f"no hand: {error}"
            continue
        found |= {document.line_of(re.escape(key)): f"{key}: {value!r}" for key, value in document.fields.items()}
        by_line: dict[int, list[str]] = {}
        for line, action in zip(document.action_lines(actions), actions, strict=True):
            try:
                by_line.setdefault(line, []).append(repr(s.ACTIONS.parse(action.partition("#")[0].strip())))
            except ValueError:
                by_line[line].append(f"no action in {action!r}")
        found |= {line: ", ".join(read) for line, read in by_line.items()}
    return found


def transcribe(logs: Sequence[LogText], findings: Findings) -> Mapping[str, Transcript]:
    rows, skipped = Rows(), []
    for log in logs:
        for document in documents(log.text, log.first_line):
            try:
                document.load()
                if not isinstance(variant := document.fields.get("variant"), str):
                    raise FieldError("variant", "a code such as 'NT'")
                if (variant := variant.strip().upper()) in LIMITS:
                    rows.add(log, document, variant)
                else:
                    skipped.append((log.source, _OTHER_GAMES.get(variant, "a game that is not known")))
            except rtoml.TomlParsingError as error:
                findings.lose(log.source, *_not_toml(document, str(error)))
            except FieldError as error:
                findings.lose(log.source, document.line_of(error.key), Cause(str(error)))
    findings.skip(pl.DataFrame(skipped, {"source": pl.Int32, "reason": pl.String}, orient="row"), pl.col("reason"))
    return {"holdem": _transcript(rows)}


def _not_toml(document: Document, error: str) -> tuple[int, Cause]:
    place = re.search(r" at line (\d+) column (\d+)$", error)
    words, line, column = (error[: place.start()], int(place[1]), int(place[2])) if place else (error, 1, 1)
    return document.line + min(line - 1, document.text.rstrip().count("\n")), Cause(
        f"this is not TOML: {words}", column
    )


def _transcript(rows: Rows) -> Transcript:
    actions = pl.concat([rows.actions.frame(), rows.later_runs.frame()], how="diagonal").with_row_index("row")
    if actions["text"].str.contains(r"#|\s\s|\t|^ | $|^$").any():
        tidied = pl.col("text").str.replace("#.*", "").str.replace_all(r"\s+", " ").str.strip_chars()
        actions = actions.with_columns(tidied).filter(pl.col("text") != "")
    parsed = s.ACTIONS.read(actions)
    kinds: dict[Any, int | pl.Expr] = {
        s.Passes: pl.col("kind"),
        s.Raises: t.RAISE_TO,
        s.Turned: t.BOARD,
        s.Shows: t.SHOW,
    }
    played = pl.concat((parsed[one].with_columns(kind=kind) for one, kind in kinds.items()), how="diagonal_relaxed")
    seat = pl.col("player").replace(0, 100) - 1  # a step with no seat would be the mover's
    played = played.sort("row").with_columns(seat=seat)

    seats = rows.seats.frame()
    dealt = parsed[s.Dealt].select(*PLACE, "line", "cards", seat=seat.cast(pl.Int8))
    # A player's cards may be dealt one at a time.
    holes = dealt.group_by(*PLACE, "seat").agg(
        cards=pl.col("cards").first(), second=pl.col("cards").last(), deals=pl.len()
    )
    singly = (pl.col("deals") == 2) & (pl.max_horizontal("cards", "second") < 1 << t.CARD_BITS)
    holes = holes.with_columns(cards=pl.col("cards") + singly * pl.col("second") * (1 << t.CARD_BITS))
    wrongly = pl.concat(
        [
            dealt.join(seats, on=[*PLACE, "seat"], how="anti"),
            dealt.join(holes.filter(pl.col("deals") > 1, ~singly), on=[*PLACE, "seat"], how="semi"),
        ]
    )
    rejected = segments.explained(parsed.rejected.with_columns(faulty=True), s.ACTIONS)
    problems = [
        unread(rejected.drop("column"), pl.format("in the action '{}': {}", pl.col("text").str.head(60), "message")),
        unread(wrongly, "hole cards are dealt to a player twice, or to one that the hand does not have"),
    ]
    late = rows.seen_late.frame().join(holes, on=[*PLACE, "seat"]).with_columns(kind=t.KNOWN)
    holes = holes.join(late, on=[*PLACE, "seat"], how="anti")
    return transcript_of(
        rows.hands_frame(),
        seats.join(holes, on=[*PLACE, "seat"], how="left", maintain_order="left"),
        pl.concat(
            steps(pl.col("kind"), some)
            for some in (rows.posts.frame().with_columns(kind=t.POST), late, played, rows.payments.frame())
        ),
        problems,
    )
