"""`eaai-gin`: the EAAI challenge engine's verbose output, a sentence a line, among its bots' own output."""

import re

from cardtable.games.gin.rules import EAAI
from logparse.formats.interface import Format, Writer
from logparse.games.gin.formats.eaai.read import transcribe
from logparse.games.gin.formats.eaai.sentences import SENTENCES
from logparse.games.gin.formats.eaai.write import write_game

FORMAT = Format(
    name="eaai-gin",
    description="The EAAI gin rummy challenge engine's verbose text",
    games={"gin": EAAI.name},
    transcribe=transcribe,
    names_from_path=True,
    writer=Writer(write_game),
    grammars=lambda _: [SENTENCES],
    cuts=(re.compile(rb"(?i)\nPlayer\s[01]\swins\.\r?\n"), re.compile(rb"(?i)\n(?=Player\s0\sis\sdealt)")),
)
