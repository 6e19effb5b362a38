"""`phh`: the Poker Hand History standard. It is TOML, with one hand in a `.phh` and a table for each in a `.phhs`."""

import re

from logparse.formats.interface import Format, Writer
from logparse.games.holdem.formats.phh.read import readings, transcribe
from logparse.games.holdem.formats.phh.sentences import ACTIONS
from logparse.games.holdem.formats.phh.write import write_game
from logparse.games.holdem.formats.tokens import POKER_NAMES

_BEFORE_A_TABLE = rb"""\n(?=[ \t]*\[\[?[^\[\]\n._][^\[\]\n.]*\]\]?(?:\s|#.*)++["']?\w+["']?[ \t]*=)"""

FORMAT = Format(
    name="phh",
    description="The Poker Hand History standard: .phh and .phhs",
    games={"holdem": None},
    transcribe=transcribe,
    writer=Writer(write_game, lambda naming: "".join(f"# {line}\n" for line in naming.note.splitlines())),
    spell=POKER_NAMES.__getitem__,
    grammars=lambda _: [ACTIONS],
    cuts=(re.compile(_BEFORE_A_TABLE), re.compile(rb"\n(?=variant[ \t]*=)")),
    readings=readings,
)
