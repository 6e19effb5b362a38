"""Money and cards as hold'em's logs write them, read straight into the transcript's numbers."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from functools import partial
from string import digits

import polars as pl

from cardtable.rules.cards import CARD_NAMES, Card
from logparse.games.holdem.transcript import CARD_BITS, MOST_MONEY, ONE, from_millionths, millionths, packed, spelled
from logparse.grammar import REST, Grammar, chars, chars_except, literal, one_of
from logparse.tables import PLACES

CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "CNY", "￥": "CNY", "₹": "INR", "Rs. ": "INR", "₮": "USDT"}
CURRENCIES |= {"â\u201a¬": "EUR", "Â£": "GBP"}  # from a file that was once opened in the wrong encoding
POKER_NAMES = tuple(name[0] + name[1].lower() for name in CARD_NAMES)

_EXACT = pl.Decimal(len(str(MOST_MONEY)) - 1, PLACES)
_SYMBOLS = "".join(CURRENCIES)
# A comma is the decimal point where it is followed by one or two last digits. Else it sets off thousands.
_DECIMAL_COMMA, _THOUSANDS = r",[0-9][0-9]?$", "[,']"

_UNKNOWN = "??"
_RESPELLED = {"10": "T", "♣": "C", "♦": "D", "♥": "H", "♠": "S"}
_NOT_OF_A_CARD = "[^0-9A-Z?]"


def _plain(text: str) -> int | None:
    try:
        amount = millionths(Decimal(text))
    except InvalidOperation:
        return None
    return amount if abs(amount) < MOST_MONEY else None


def amounts(texts: pl.Expr) -> pl.Expr:
    return texts.cast(_EXACT, strict=False).to_physical().cast(pl.Int64)


def _written(text: str) -> int | None:
    text = text.lstrip(_SYMBOLS)
    if re.search(_DECIMAL_COMMA, text):
        text = text.replace(".", "").replace(",", ".")
    return _plain(re.sub(_THOUSANDS, "", text))


def _all_written(texts: pl.Expr) -> pl.Expr:
    texts = texts.str.strip_chars_start(_SYMBOLS)
    # Few have a decimal comma, and the others are passed over as nulls.
    pointed = pl.when(texts.str.contains(_DECIMAL_COMMA)).then(texts).str.replace_many([".", ","], ["", "."])
    return amounts(pl.coalesce(pointed, texts).str.replace_all(_THOUSANDS, ""))


def amount_text(amount: int | None) -> str:
    return spelled(from_millionths(amount or 0))


# Each is in millionths, or null if it is too large.
_WHOLE = chars(digits, "an amount")
NUMBER = _WHOLE << ("." >> chars(digits, "a digit")).optional()
AMOUNT = NUMBER.text().convert(_plain, pl.Int64(), bulk=amounts, back=amount_text, checked=False)
_SIGNED = (literal("-").hidden().optional() >> NUMBER).text()
SIGNED_AMOUNT = _SIGNED.convert(_plain, pl.Int64(), bulk=amounts, back=amount_text, checked=False)
_FIGURES = _WHOLE.sep_by(chars(".,'", "a decimal point", most=1).hidden(), 1)
_PRICE = (one_of(CURRENCIES).hidden().optional() >> _FIGURES).text()
FIGURES, MONEY = (
    one.convert(_written, pl.Int64(), bulk=_all_written, back=amount_text, checked=False)
    for one in (_FIGURES.text(), _PRICE)
)


def local_amount(text: str) -> int | None:
    """An amount in any locale's spelling. A dot or a comma is the decimal point only before one or two last digits."""
    text = re.sub(_NOT_OF_A_NUMBER, "", text).strip(".,")
    whole, point, cents = re.fullmatch(r"(.*?)(?:([.,])([0-9][0-9]?))?", text).groups("")  # type: ignore[union-attr]
    return _plain(re.sub("[.,]", "", whole) + "." * len(point) + cents)


def _local_amounts(texts: pl.Expr) -> pl.Expr:
    texts = texts.str.strip_chars(_AROUND_A_NUMBER)
    scale = (
        pl.when(texts.str.contains("[.,][0-9][0-9]$"))
        .then(100)
        .when(texts.str.contains("[.,][0-9]$"))
        .then(10)
        .otherwise(1)
    )
    whole = texts.str.replace_many(list(_GROUP_MARKS), [""]).cast(pl.Int64, strict=False)
    return pl.when(whole // scale < MOST_MONEY // ONE).then(whole * (ONE // scale))


_SYMBOL_SIGNS = [symbol for symbol in CURRENCIES if len(symbol) == 1]
_SIGNS = [*_SYMBOL_SIGNS, "USD", "EUR", "GBP"]
_GROUP_MARKS, _NOT_OF_A_NUMBER = ".,' \u202f", "[^0-9.,]"
_AROUND_A_NUMBER = "".join(_SIGNS) + " "


def _local_money(marks: str, gaps: Sequence[str]) -> Grammar[int | None]:
    groups = chars(digits, "an amount", most=30).sep_by(chars(marks, "a decimal point", most=1).hidden(), 1)
    before, after = one_of(_SYMBOL_SIGNS), one_of([gap + sign for sign in _SIGNS for gap in gaps])
    price = (before.hidden().optional() >> groups << after.hidden().optional()).text().label("an amount")
    return price.convert(local_amount, pl.Int64(), bulk=_local_amounts, back=amount_text, checked=False)


# An amount with its currency on either side, and any mark between thousands. Only the second may have spaces in it.
LOCAL_MONEY, SPACED_MONEY = _local_money(_GROUP_MARKS.replace(" ", ""), [""]), _local_money(_GROUP_MARKS, ["", " "])


def text_after(excluded: str) -> Grammar[str | None]:
    """The rest of a line, if it starts with none of the characters that would have carried on what came before."""
    return (chars_except(excluded, "text", most=1) >> REST).text().hidden().optional()


def _pack(digits: Sequence[str], text: str) -> int:
    for spelling, ours in _RESPELLED.items():
        text = text.replace(spelling, ours)
    names = re.findall("..", re.sub(_NOT_OF_A_CARD, "", text.upper()))
    return packed(digits.index(name) - 1 if name in digits else -1 for name in names)


def cards(
    between: str | Iterable[str],
    most: int,
    *,
    suits: str = "cdhsCDHS",
    names: Sequence[str] = POKER_NAMES,
    board: bool = False,
) -> Grammar[int]:
    """Up to `most` cards, `packed`. Writing uses `names` and the first of `between`.

    `??` is an unknown card, which keeps its place only on a `board`.
    """
    by_digit = ("", *CARD_NAMES, _UNKNOWN) if board else (_UNKNOWN, *CARD_NAMES)
    separators = [between] if isinstance(between, str) else list(between)
    rank = chars("23456789TJQKAtjqka?", "a rank", most=1) | literal("10").text()
    card = (rank >> chars(f"{suits}?", f"a suit: {', '.join(suits[:3])} or {suits[3]}", most=1)).label(
        f"a card such as {names[Card.named('AH')]}"
    )

    def pack_all(texts: pl.Expr) -> pl.Expr:
        texts = texts.str.to_uppercase().str.replace_many(_RESPELLED).str.replace_all(_NOT_OF_A_CARD, "")
        each = (pl.field("text").str.slice(2 * place, 2).cast(pl.Enum(by_digit), strict=False) for place in range(most))
        places = (one.to_physical().cast(pl.Int64) * (1 << CARD_BITS * place) for place, one in enumerate(each))
        return pl.struct(text=texts).struct.with_fields(sum=pl.sum_horizontal(places)).struct.field("sum")

    def unpack(number: int) -> str:
        found = (
            number >> shift & (1 << CARD_BITS) - 1
            for shift in range(0, number.bit_length() or 2 * CARD_BITS, CARD_BITS)
        )
        return separators[0].join((_UNKNOWN, *names, _UNKNOWN)[digit] for digit in found)

    listed = card.sep_by(one_of(separators) if len(separators) > 1 else separators[0], 1, most)
    return listed.text().convert(partial(_pack, by_digit), pl.Int64(), bulk=pack_all, back=unpack, checked=False)
