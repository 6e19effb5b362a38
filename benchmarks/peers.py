"""The same log lines in plain parsy and in lark, with regular expressions for tokens as their manuals advise."""

from typing import Any

import lark
from parsy import alt, regex, seq, string

_number = regex(r"\d+").map(int)
_comma = string(",")
_tricks = regex(r"[CDHS](?:10|[2-9JQKA])").sep_by(_comma, min=4, max=4).sep_by(string(";"), min=1)
PARSY_OHHELL = seq((_number << _comma).times(5), regex("[CDHS]") << string(',"'), _tricks << string('"'))


class _Row(lark.Transformer[Any, Any]):
    start = trick = list
    NUMBER = int


LARK_OHHELL = lark.Lark(
    r"""
    start: NUMBER "," NUMBER "," NUMBER "," NUMBER "," NUMBER "," SUIT ",\"" trick (";" trick)* "\""
    trick: CARD "," CARD "," CARD "," CARD
    CARD: /[CDHS](10|[2-9JQKA])/
    SUIT: /[CDHS]/
    NUMBER: /\d+/
    """,
    parser="lalr",
    transformer=_Row(),
)

_card = regex("[A2-9TJQK][CHSD]")
_cards = string("[") >> _card.sep_by(string(", ")) << string("]")
_groups = string("[") >> _cards.sep_by(string(", ")) << string("]")
_stop = string(".")
_total = string(" for ") >> _number << string(" total points.")
_action = alt(
    seq(string("draws "), _card << _stop),
    seq(string("discards "), _card << _stop),
    seq(string("has "), (_groups | _cards) << string(" with "), _number << string(" deadwood.")),
    seq(string("is dealt "), _cards << _stop),
    seq(string("declines "), _card << _stop),
    string("starts."),
    seq(string("has "), _number << string(" deadwood with "), _cards),
    seq(
        string("melds "),
        _groups,
        seq(string(" with ") >> _number, string(" deadwood from ") >> _cards).optional() << _stop,
    ),
    seq(string("scores the deadwood difference of "), _number << _stop),
    seq(string("lays off "), _card << string(" on "), _cards << _stop),
    seq(string("goes gin with melds "), _groups << _stop),
    seq(string("scores the gin bonus of "), _number << string(" plus opponent deadwood "), _number, _total),
    seq(
        string("undercuts and scores the undercut bonus of "),
        _number << string(" plus deadwood difference of "),
        _number,
        _total,
    ),
    string("wins."),
)
PARSY_EAAI = alt(
    seq(string("Player ") >> _number << string(" "), _action),
    seq(_number << string("\t"), _number),
    string("The initial face up card is ") >> _card << _stop,
    string("Player\tScore"),
    string("The draw pile was reduced to two cards without knocking, so the hand is cancelled."),
)
