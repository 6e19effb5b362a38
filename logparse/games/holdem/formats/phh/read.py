"""From PHH hands to a transcript."""

from collections.abc import Mapping, Sequence

import polars as pl

from logparse.files.log_text import LogText
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript
from logparse.formats.times import read_times
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import so_far, steps, transcript_of, unread, with_distinct_names
from logparse.games.holdem.formats.phh import sentences as s
from logparse.games.holdem.formats.phh.documents import NotToml, documents
from logparse.games.holdem.formats.phh.model import FieldError
from logparse.games.holdem.formats.phh.rows import LIMITS, Rows
from logparse.pipeline import names
from logparse.pipeline.problems import Cause, Diagnostics

_OTHER_GAMES = {
    "NS": "short-deck hold'em",
    **dict.fromkeys(("PO", "FO/8"), "Omaha"),
    **dict.fromkeys(("F7S", "F7S/8", "FR"), "stud"),
    **dict.fromkeys(("N2L1D", "F2L3D", "FB"), "draw"),
}


def readings(text: str) -> Mapping[int, str]:
    found = {}
    for document in documents(text, 1):
        if isinstance(document, NotToml):
            found[document.line] = f"no hand: {document.cause.message}" if document.cause else "no hand"
            continue
        found |= {document.line_of(key): f"{key}: {value!r}" for key, value in document.fields.items()}
        listed = document.fields.get("actions")
        actions = list(map(str, listed)) if isinstance(listed, list) else []
        by_line: dict[int, list[str]] = {}
        for line, action in zip(document.action_lines(actions), actions, strict=True):
            try:
                by_line.setdefault(line, []).append(repr(s.ACTIONS.parse(action.partition("#")[0].strip())))
            except ValueError:
                by_line[line].append(f"no action in {action!r}")
        found |= {line: ", ".join(read) for line, read in by_line.items()}
    return found


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    rows, skipped = Rows(), []
    strays: list[tuple[int, int]] = []
    for log in logs:
        stem = names.stem(log.path)
        for document in documents(log.text, log.first_line):
            if isinstance(document, NotToml):
                if document.cause:
                    diagnostics.lose(log.source, document.line, document.cause)
                else:
                    strays += [(log.source, line) for line in document.lines]
                continue
            try:
                if not isinstance(variant := document.fields.get("variant"), str):
                    raise FieldError("variant", "a code such as 'NT'")
                if (variant := variant.strip().upper()) in LIMITS:
                    rows.add(log.source, stem, document, variant)
                else:
                    skipped.append((log.source, _OTHER_GAMES.get(variant, "a game that is not known")))
            except FieldError as error:
                diagnostics.lose(log.source, document.line_of(error.key), Cause(str(error)))
    diagnostics.stray(pl.DataFrame(strays, dict.fromkeys(LINE, pl.Int32), orient="row"))
    diagnostics.skip(pl.DataFrame(skipped, {"source": pl.Int32, "reason": pl.String}, orient="row"), pl.col("reason"))
    hands = rows.hands_frame().with_columns(line="hand")
    hands = hands.with_columns(read_times(hands, "stamp", diagnostics, usual="%Y/%m/%d %H:%M:%S %Z"))
    return {"holdem": _transcript(hands, rows)}


def _with_whole_flops(actions: pl.DataFrame) -> pl.DataFrame:
    """The actions, with a flop that is dealt a card or two at a time made one action."""
    text = pl.col("text")
    deals = actions.filter(text.str.starts_with("d db "), pl.col("run").is_null())
    deals = deals.with_columns(cards=text.str.slice(len("d db ")).str.replace_all("10", "T", literal=True))
    size = pl.col("cards").str.len_chars() // 2
    pieces = deals.filter(so_far(size) <= 3, size < 3)
    # Only pieces that follow one another: a move between them means that the flop was short.
    pieces = pieces.filter(pl.col("row") - pl.col("row").first().over(PLACE) == pl.int_range(pl.len()).over(PLACE))
    if pieces.is_empty():
        return actions
    flops = pieces.group_by(PLACE).agg(pl.col("row").first(), text="d db " + pl.col("cards").str.join())
    later_pieces = pieces.join(flops, on="row", how="anti")
    return actions.join(later_pieces, on="row", how="anti", maintain_order="left").update(
        flops.select("row", "text"), on="row"
    )


def _transcript(hands: pl.DataFrame, rows: Rows) -> Transcript:
    actions = pl.concat([rows.actions.frame(), rows.later_runs.frame()], how="diagonal").with_row_index("row")
    if actions["text"].str.contains(r"#|\s\s|\t|^ | $|^$").any():
        tidied = pl.col("text").str.replace("#.*", "").str.replace_all(r"\s+", " ").str.strip_chars()
        actions = actions.with_columns(tidied).filter(pl.col("text") != "")
    parsed = s.ACTIONS.read(_with_whole_flops(actions))
    kinds: dict[type, int | pl.Expr] = {
        s.Passes: pl.col("kind"),
        s.Raises: t.RAISE_TO,
        s.Turned: t.BOARD,
        s.Shows: t.SHOW,
    }
    played = pl.concat((parsed[one].with_columns(kind=kind) for one, kind in kinds.items()), how="diagonal_relaxed")
    seat = pl.col("player").replace(0, 100) - 1  # a step with no seat would be the mover's
    played = played.sort("row").with_columns(seat=seat)

    seats = with_distinct_names(rows.seats.frame())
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
        hands,
        seats.join(holes, on=[*PLACE, "seat"], how="left", maintain_order="left"),
        pl.concat(
            steps(pl.col("kind"), some)
            for some in (rows.posts.frame().with_columns(kind=t.POST), late, played, rows.payments.frame())
        ),
        problems,
    )
