"""`pokerstars`: PokerStars' hand histories, and those of the rooms and trackers that borrow their layout."""

import re

from logparse.formats.interface import Format, Writer
from logparse.games.holdem.formats.pokerstars.read import transcribe
from logparse.games.holdem.formats.pokerstars.sentences import SENTENCES
from logparse.games.holdem.formats.pokerstars.write import write_game
from logparse.games.holdem.formats.tokens import POKER_NAMES

FORMAT = Format(
    name="pokerstars",
    description="PokerStars hand histories, and rooms that borrow the layout, such as GGPoker",
    games={"holdem": None},
    transcribe=transcribe,
    writer=Writer(write_game, lambda naming: f"{naming.note}\n\n" if naming.note else ""),
    spell=POKER_NAMES.__getitem__,
    grammars=lambda _: [SENTENCES],
    blocks_at_once=4,
    cuts=(re.compile(rb"(?i)\n(?=[a-z \t]{0,40}(?:hand|game)[ \t]#[\w-]+:)"),),
)
