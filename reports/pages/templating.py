"""The templates, with their filters."""

import re
from decimal import Decimal
from importlib.metadata import version

import jinja2
from markupsafe import Markup, escape

from cardtable.runtime.wording import amount, counted, date_of
from reports.pages.packing import packed

_SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(escape(text))))


def _with_cards(text: str) -> Markup:
    """The text with its cards marked up, as cards.js does."""

    def token(card: re.Match[str]) -> str:
        return f'<span class="k-token k-{card[2]}">{card[1].replace("T", "10")}{_SUIT_SIGNS[card[2]]}</span>'

    return Markup(re.sub(r"\b([2-9TJQKA])([CDHS])\b", token, str(escape(text))))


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
    amount=amount,
    day=date_of,
    packed=packed,
    with_code=_with_code,
    with_cards=_with_cards,
    money=lambda amount: f"{Decimal(amount):,}",
)
TEMPLATES.globals["version"] = version
