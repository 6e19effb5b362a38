"""`pokernow`: the CSV log of a PokerNow table."""

from logparse.formats.interface import Format, Writer
from logparse.games.holdem.formats.pokernow.read import readings, transcribe
from logparse.games.holdem.formats.pokernow.sentences import CARD_NAMES, ENTRIES
from logparse.games.holdem.formats.pokernow.write import opening, write_game

FORMAT = Format(
    name="pokernow",
    description="The CSV log of a PokerNow table",
    games={"holdem": None},
    transcribe=transcribe,
    writer=Writer(write_game, opening),
    spell=CARD_NAMES.__getitem__,
    grammars=lambda _: [ENTRIES],
    readings=readings,
)
