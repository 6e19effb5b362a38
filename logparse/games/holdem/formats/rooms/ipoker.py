"""`ipoker`: the XML hand histories of the iPoker network.

Each `<game>` is parsed alone, so a bad one costs only itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, ParseError

import polars as pl
from defusedxml.ElementTree import fromstring

from cardtable.games.holdem.events import CHIPS, Forced
from logparse.files.log_text import LogText
from logparse.formats.interface import Format, Transcript
from logparse.formats.times import read_times
from logparse.formats.tokens import SUIT_FIRST_NAMES
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.assembling import assemble, schema_of
from logparse.games.holdem.formats.tokens import CURRENCIES, local_amount
from logparse.pipeline.problems import Cause, Diagnostics

_Statement: TypeAlias = tuple[type, dict[str, Any]]

# A session's own `<general>`, which alone has a `<gametype>`; or a game, which ends at the next if it is cut off.
_PART = re.compile(
    r"<general\b(?:(?!<game\s|</general).)*?<gametype.*?</general\s*>|(<game\s.*?(?:</game\s*>|(?=<game\s)|\Z))",
    re.DOTALL,
)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_POSTS = {"1": Forced.SMALL_BLIND, "2": Forced.BIG_BLIND, "15": Forced.ANTE}
_PASSES, _PAYS = {"0": t.FOLD, "4": t.CHECK}, {"3": t.CALL, "5": t.BET, "7": t.BET, "23": t.RAISE_TO}
_ALL_IN, _SITTING_OUT = "7", ("8", "9")
_FIXED, _DAY_FIRST = re.compile(r"\b(?:FL|L|LZ)\b"), r"^(\d\d)/(\d\d)/(\d{4})"
_STAKES = re.compile(r"(\d[\d.,]*)\D{0,4}/\D{0,4}(\d[\d.,]*)")
_CARDS = {name: card for card, name in enumerate(SUIT_FIRST_NAMES)}
_HEADINGS: dict[str, pl.DataType] = {
    **dict.fromkeys(("source", "hand"), pl.Int32()),
    **dict.fromkeys(("number", "title", "stamp", "table", "tournament", "currency", "about", "seat_text"), pl.String()),
    **dict.fromkeys(("button", "low", "high", "rake"), pl.Int64()),
}


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    rows: dict[type, list[dict[str, Any]]] = defaultdict(list)
    for log in logs:
        for line, session, text in _games(log):
            try:
                statements = list(_statements(_element(text), session))
            except ParseError as error:
                diagnostics.lose(
                    log.source, line + error.position[0] - 1, Cause(f"this is not XML: {str(error).partition(':')[0]}")
                )
            except ValueError as error:
                diagnostics.lose(log.source, line, Cause(str(error)))
            else:
                for row, (kind, facts) in enumerate(statements):
                    rows[kind].append(facts | {"source": log.source, "hand": line, "line": line, "row": row})
    hands = titles.described(pl.DataFrame(rows[s.Header], _HEADINGS))
    diagnostics.skip(hands.drop_nulls("reason"), pl.col("reason"))
    hands = hands.filter(pl.col("reason").is_null()).with_columns(
        site=pl.lit("iPoker"),
        uncalled=t.UNCALLED_IN_WINNINGS,
        unit=pl.coalesce(pl.when(unit=CHIPS).then("currency"), "unit"),
    )
    stamps = hands.select("source", pl.col("stamp").str.replace(r"^(\d{4})/(\d\d)/", "$1-$2-"), line="hand")
    times = read_times(
        stamps.with_columns(pl.col("stamp").str.replace(_DAY_FIRST, "$3-$2-$1")),
        "stamp",
        diagnostics,
        "%Y-%m-%d %H:%M:%S",
    )
    said: dict[object, pl.DataFrame] = {kind: pl.DataFrame(rows[kind], schema_of(kind)) for kind in (*s.KINDS, s.Won)}
    return {"holdem": assemble(hands.with_columns(times), said, [])}


def _games(log: LogText) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each game's line, the facts of its session, and its text. Games that share a line are numbered on from it."""
    session = next((_session(part[0]) for part in _PART.finditer(log.head) if not part[1]), {})
    line, counted, last = log.first_line, 0, 0
    for part in _PART.finditer(log.text):
        line, counted = line + log.text.count("\n", counted, part.start()), part.start()
        if part[1]:
            yield (last := max(line, last + 1)), session, part[1]
        else:
            session = _session(part[0])


def _element(text: str) -> Element:
    return fromstring(_BARE_AMPERSAND.sub("&amp;", text), forbid_dtd=True)


def _session(text: str) -> dict[str, str]:
    try:
        return {child.tag: (child.text or "").strip() for child in _element(text)}
    except ParseError:
        return {}


def _statements(game: Element, session: Mapping[str, str]) -> Iterator[_Statement]:
    if not (title := session.get("gametype")):
        raise ValueError("expected the session's <general>, with its <gametype>, before this game")
    players = [player.attrib for player in game.iter("player")]
    in_tournament = bool(session.keys() & {"tournamentname", "tournamentcode"})
    low, high = map(_amount, stakes.groups()) if (stakes := _STAKES.search(title)) else (None, None)
    table = session.get("tablename", "")
    heading = {
        "number": game.get("gamecode") or game.get("code"),
        "title": title,
        "stamp": game.findtext("general/startdate"),
        "table": table,
        "tournament": session.get("tournamentcode") or [table, *re.findall(r", (\d+)", table)][-1]
        if in_tournament
        else None,
        "currency": next((unit for sign, unit in CURRENCIES.items() if sign in title), None)
        or session.get("tablecurrency")
        or session.get("currency")
        or None,
        "about": "" if session.get("mode", "real") == "real" else "play money",
        "button": next((_number(one, "seat") for one in players if one.get("dealer") == "1"), None),
        "low": low,
        "high": high,
    }
    yield s.Header, heading
    if not re.search("(?i)^(?:texas )?hold.?em", title):
        return
    for player in players:
        yield (
            s.Seat,
            {"place": _number(player, "seat"), "player": player.get("name"), "stack": _amount(player.get("chips"))},
        )
    for betting in sorted(game.iter("round"), key=lambda one: _number(one.attrib, "no")):
        yield from _round(
            betting, session.get("nickname"), None if in_tournament else low if _FIXED.search(title) else high
        )
    for player in players:
        if won := _amount(player.get("win", "0")):
            yield s.Gets, {"player": player.get("name"), "amount": won}


def _round(betting: Element, hero: str | None, big_blind: int | None) -> Iterator[_Statement]:
    number = _number(betting.attrib, "no")
    for cards in betting.iter("cards"):
        known, player = _cards(cards.text or ""), cards.get("player")
        if number > 1 and cards.get("type", "").lower() != "pocket":
            yield s.Turned, {"number": number - 1, "cards": known}
        elif known and player == hero:
            yield s.Dealt, {"player": player, "cards": known}
        elif known:
            yield s.Shows, {"player": player, "cards": known, "kind": t.KNOWN}
    for action in sorted((one.attrib for one in betting.iter("action")), key=lambda one: _number(one, "no")):
        kind, who = action.get("type", ""), {"player": action.get("player")}
        if kind in _PASSES:
            yield s.Passes, who | {"kind": _PASSES[kind]}
        elif kind == _ALL_IN and action.get("sum") == "DP":  # protected when disconnected
            yield s.Pays, who | {"kind": t.CALL, "amount": 0, "all_in": True}
        elif kind in _POSTS or (kind == _ALL_IN and number == 0):
            amount, post = _amount(action.get("sum")), _POSTS.get(kind, s.UNNAMED_POST)
            both = post == Forced.BIG_BLIND and big_blind is not None and amount > big_blind
            yield (
                s.Posts,
                who
                | {"number": s.BOTH_BLINDS if both else int(post), "amount": amount, "all_in": kind == _ALL_IN or None},
            )
        elif kind in _PAYS:
            yield (
                s.Pays,
                who | {"kind": _PAYS[kind], "amount": _amount(action.get("sum")), "all_in": kind == _ALL_IN or None},
            )
        elif kind not in _SITTING_OUT:
            raise ValueError(f"action {action.get('no')} is of the type {kind!r}, which is not known")


def _number(attributes: Mapping[str, str], name: str) -> int:
    if not re.fullmatch(r"\d{1,6}", text := attributes.get(name, "").strip()):
        raise ValueError(f"expected a number as `{name}`, found {text!r}")
    return int(text)


def _amount(text: str | None) -> int:
    if not re.fullmatch(r"[^\d-]{0,5}\d[\d.,' ]*\D{0,5}", text or "") or (amount := local_amount(text or "")) is None:
        raise ValueError(f"expected an amount, found {text or ''!r}")
    return amount


def _cards(text: str) -> int:
    names = [name.upper() for name in text.split() if name.upper() not in ("X", "XX")]
    if len(names) > 5 or set(names) - set(_CARDS):
        raise ValueError(f"expected cards such as H10 SA, found {text.strip()!r}")
    return t.packed(map(_CARDS.__getitem__, names))


FORMAT = Format(
    name="ipoker",
    description="iPoker's XML hand histories",
    games={"holdem": None},
    transcribe=transcribe,
    spell=SUIT_FIRST_NAMES.__getitem__,
    cuts=(re.compile(rb"\n(?=[ \t]*<game\s)"),),
    long_lines=True,
)
