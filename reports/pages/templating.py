"""The templates, with their filters."""

import re
from decimal import Decimal

import jinja2
from markupsafe import Markup, escape

from cardtable.rules.cards import RANKS, SUITS
from cardtable.runtime.wording import counted
from logparse.pipeline.names import FIELD
from reports.charts.figures import FEWEST_CASES
from reports.pages.layout import LAYOUTS
from reports.pages.packing import packed
from stats.estimation.estimates import Measure
from stats.summary.meetings import AHEAD
from stats.tuning.cloning import AGREEMENT
from stats.tuning.fitting import REDUCTION

_SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(escape(text))))


def _with_cards(text: str) -> Markup:
    """The text with its cards marked up, as cards.js does."""

    def token(card: re.Match[str]) -> str:
        return f'<span class="k-token k-{card[2]}">{card[1].replace("T", "10")}{_SUIT_SIGNS[card[2]]}</span>'

    return Markup(re.sub(rf"\b([{RANKS}])([{SUITS}])\b", token, str(escape(text))))


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    number="{:,}".format,
    counted=counted,
    packed=packed,
    with_code=_with_code,
    with_cards=_with_cards,
    money=lambda amount: f"{Decimal(amount):,}",
)
TEMPLATES.globals.update(
    layouts=LAYOUTS,
    pooled=FIELD,
    fewest_cases=FEWEST_CASES,
    reduction=REDUCTION,
    agreement=AGREEMENT,
    ahead=AHEAD,
    tenths=Measure("", "", "mean", digits=1),
    share=Measure("", ""),
)
