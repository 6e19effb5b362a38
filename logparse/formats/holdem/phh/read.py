"""From PHH hands to a transcript."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
import tomli

from cardtable.games.holdem.events import CHIPS, Forced, Limit
from logparse import segments
from logparse.files.decoding import LogText
from logparse.format import Transcript
from logparse.formats.holdem.common import steps, transcript_of, unread
from logparse.formats.holdem.phh import sentences as s
from logparse.formats.holdem.phh.documents import VARIANT, Document, FieldError, documents
from logparse.holdem import transcript as t
from logparse.holdem.transcript import PLACE
from logparse.problems import Cause, Findings

_LIMITS = {"NT": Limit.NO_LIMIT, "FT": Limit.FIXED_LIMIT, "PT": Limit.POT_LIMIT}
_OTHER_GAMES = {
    "NS": "short-deck hold'em",
    **dict.fromkeys(("PO", "FO/8"), "Omaha"),
    **dict.fromkeys(("F7S", "F7S/8", "FR"), "stud"),
    **dict.fromkeys(("N2L1D", "F2L3D", "FB"), "draw"),
}
# `hand` is mostly a count that starts again in each session. One this long is a site's id.
_SHORTEST_ID = 7
_SIGN = re.compile(r"^[ \t]*(?:starting_stacks|blinds_or_straddles|antes)[ \t]*=", re.MULTILINE)

_ANTE, _DEAD, _SMALL, _BIG, _STRADDLE, _ENTRY = map(int, Forced)

_Row = tuple[Any, ...]


def recognises(text: str) -> bool:
    return "variant" in (text := text[:20_000]) and bool(VARIANT.search(text) and _SIGN.search(text))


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


@dataclass
class _Rows:
    """The actions are still text. `posts` go before them, and `payments` after."""

    hands: list[dict[str, Any]] = field(default_factory=list)
    seats: list[_Row] = field(default_factory=list)
    posts: list[_Row] = field(default_factory=list)
    payments: list[_Row] = field(default_factory=list)
    actions: list[_Row] = field(default_factory=list)
    seen_late: list[_Row] = field(default_factory=list)

    def add(self, log: LogText, document: Document) -> None:
        fields, place = document.fields, (log.source, document.line, document.line)
        stacks = document.amounts("starting_stacks")
        if not 2 <= (players := len(stacks)) <= 100 or any(stack is not None and stack <= 0 for stack in stacks):
            raise FieldError("starting_stacks", "a list of two or more amounts above 0")
        given = "players" in fields
        names = document.texts("players", players) if given else [f"{log.path.stem}/{seat}" for seat in range(players)]
        nets, payments = _results(document, stacks)
        posts, blinds = _posts(document, players)
        actions = document.texts("actions")
        later, seen_late = _later_boards(document), document.seats("_seen_late", players)
        number, site = document.word("hand"), document.word("venue")
        hand = {
            "source": log.source,
            "hand": document.line,
            "time": document.time(),
            "site": site if number and len(number) >= _SHORTEST_ID else None,
            "number": number,
            "table": document.word("table"),
            "tournament": document.word("_tournament"),
            "unit": document.word("currency") or document.word("_unit") or CHIPS,
            "limit": int(Limit.POT_LIMIT if fields.get("_pot_limit") else _LIMITS[fields["variant"]]),
            "button": players - 1,
            "small_blind": blinds[0],
            "big_blind": blinds[1] or document.amount("min_bet") or document.amount("small_bet"),
            "small_bet": document.amount("small_bet"),
            "big_bet": document.amount("big_bet"),
            "added": document.amount("_added"),
            "rake": document.amount("_rake"),
            "terse": True,
            "unpaid": nets[0] is None and not payments,
        }
        self.hands.append(hand)
        self.seen_late += [(*place, seat) for seat in seen_late]
        self.seats += [(*place, *seat) for seat in zip(range(players), names, stacks, nets, strict=True)]
        self.posts += [(*place, t.POST, *post) for post in posts]
        self.payments += [(*place, *payment, None) for payment in payments]
        self.actions.append((*place[:2], document.action_lines(actions), actions, None, None))
        self.actions += [(*place[:2], [document.line], *rest) for rest in later]


def _posts(document: Document, players: int) -> tuple[list[_Row], tuple[int | None, int | None]]:
    """Each post's seat, amount and kind; and the two blinds. Heads-up, the lists are the other way round."""
    seats = (1, 0) if players == 2 else range(players)
    antes, blinds = (document.amounts(key, players) for key in ("antes", "blinds_or_straddles"))
    dead = document.fields.get("_dead_blinds") and document.amounts("_dead_blinds", players)
    if None in antes or None in blinds:
        raise FieldError("antes" if None in antes else "blinds_or_straddles", "a list of finite amounts")
    posts = [(seat, ante, _ANTE) for seat, ante in zip(seats, antes, strict=True) if ante]
    if dead:
        antes = [(ante or 0) - (part or 0) for ante, part in zip(antes, dead, strict=True)]
        posts = [
            (seat, one, kind)
            for kind, paid in ((_ANTE, antes), (_DEAD, dead))
            for seat, one in zip(seats, paid, strict=True)
            if one
        ]
    live = [(seat, blind) for seat, blind in zip(seats, blinds, strict=True) if blind and blind > 0]
    kinds = [_SMALL] * (len(live) > 1) + [_BIG] + [_STRADDLE] * players
    posts += [(*post, kind) for post, kind in zip(live, kinds, strict=False)]
    posts += [(seat, -blind, _ENTRY) for seat, blind in zip(seats, blinds, strict=True) if blind and blind < 0]
    small, big = [None, None, *(blind for _, blind in live[:2])][-2:]
    return posts, (small, big)


def _results(document: Document, stacks: list[int | None]) -> tuple[Sequence[int | None], list[_Row]]:
    """Each seat's net if the stacks give it, and the kind, seat and amount of each payment that is stated."""
    fields, players = document.fields, len(stacks)
    ends = document.amounts("finishing_stacks", players) if "finishing_stacks" in fields else [None]
    cashed = document.seats("_cashed_out", players)
    if None not in ends and None not in stacks:
        nets = [(end or 0) - (stack or 0) for end, stack in zip(ends, stacks, strict=True)]
        return nets, [(t.CASH_OUT, seat, 0) for seat in cashed]
    won = document.amounts("winnings", players) if "winnings" in fields else []
    return [None] * players, [
        (t.CASH_OUT if seat in cashed else t.COLLECT, seat, one) for seat, one in enumerate(won) if one
    ]


def _later_boards(document: Document) -> Iterator[_Row]:
    """The deals of a second run-out and any more, which PHH has no words for, each with its run and street."""
    runs = document.fields.get("_later_runs", [])
    if not isinstance(runs, list) or not all(isinstance(run, str) and 0 < len(run.split()) <= 3 for run in runs[:99]):
        raise FieldError("_later_runs", "a list of strings, each with a run's last streets")
    return (
        ([f"d db {cards}"], run, street)
        for run, streets in enumerate(map(str.split, runs[: t.MOST_RUNS]), 2)
        for street, cards in enumerate(streets, 4 - len(streets))
    )


def transcribe(logs: Sequence[LogText], findings: Findings) -> Mapping[str, Transcript]:
    rows, skipped = _Rows(), []
    for log in logs:
        for document in documents(log.text, log.first_line):
            try:
                document.load()
                if not isinstance(variant := document.fields.get("variant"), str):
                    raise FieldError("variant", "a code such as 'NT'")
                if variant in _LIMITS:
                    rows.add(log, document)
                else:
                    skipped.append((log.source, _OTHER_GAMES.get(variant, "a game that is not known")))
            except tomli.TOMLDecodeError as error:
                cause = Cause(f"this is not TOML: {error.msg[0].lower()}{error.msg[1:]}", error.colno)
                last = document.text.rstrip().count("\n")
                findings.lose(log.source, document.line + min(error.lineno - 1, last), cause)
            except FieldError as error:
                findings.lose(log.source, document.line_of(error.key), Cause(str(error)))
            except (ValueError, ArithmeticError, RecursionError):
                findings.lose(log.source, document.line, Cause("a value in this hand is too long or too deeply nested"))
    findings.skip(pl.DataFrame(skipped, {"source": pl.Int32, "reason": pl.String}, orient="row"), pl.col("reason"))
    return {"holdem": _transcript(rows)}


def _frame(rows: list[_Row], schema: pl.Schema, *names: str) -> pl.DataFrame:
    names = ("source", "hand", "line", *names)
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame(pl.Series(name, column, schema[name]) for name, column in zip(names, columns, strict=True))


def _transcript(rows: _Rows) -> Transcript:
    listed = pl.Schema({**t.STEPS, "line": pl.List(pl.Int32), "text": pl.List(pl.String)})
    actions = _frame(rows.actions, listed, "text", "run", "number").explode("line", "text").with_row_index("row")
    tidied = pl.col("text").str.replace("#.*", "").str.replace_all(r"\s\s+|\t", " ").str.strip_chars()
    actions = actions.with_columns(tidied).filter(pl.col("text") != "")
    parsed = s.ACTIONS.read(actions)
    kinds = {s.Passes: pl.col("kind"), s.Raises: t.RAISE_TO, s.Turned: t.BOARD, s.Shows: t.SHOW}
    played = pl.concat((parsed[one].with_columns(kind=kind) for one, kind in kinds.items()), how="diagonal_relaxed")
    seat = pl.col("player").replace(0, 100) - 1  # a step with no seat would be the mover's
    played = played.sort("row").with_columns(seat=seat)

    seats = _frame(rows.seats, t.SEATS, "seat", "player", "stack", "net")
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
    stated = [_frame(some, t.STEPS, "kind", "seat", "amount", "number") for some in (rows.posts, rows.payments)]
    late = _frame(rows.seen_late, t.STEPS, "seat").join(holes, on=[*PLACE, "seat"]).with_columns(kind=t.KNOWN)
    holes = holes.join(late, on=[*PLACE, "seat"], how="anti")
    return transcript_of(
        pl.DataFrame(rows.hands, t.HANDS),
        seats.join(holes, on=[*PLACE, "seat"], how="left", maintain_order="left"),
        pl.concat(steps(pl.col("kind"), some) for some in (stated[0], late, played, stated[1])),
        problems,
    )
