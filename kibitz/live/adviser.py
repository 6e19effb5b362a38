"""The adviser: from all that the user has entered, the table as it stands, the next question and any advice.

It keeps nothing between calls. The page holds the entries, so that to undo is to drop the last.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from cardtable.games.registry import GAMES
from cardtable.rules.cards import CARDS
from cardtable.rules.events import HandStart
from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import OutputFolder
from cardtable.runtime.writing import remove
from kibitz.arena.logs import log_of, log_opening
from kibitz.live.advice import Advice, advise
from kibitz.live.mirror import Mirror, Question, refusal
from kibitz.live.table_setup import TableSetup, checked_name
from kibitz.live.table_ui import TABLE_UIS
from reports.replayer.builder import SCENE_BUILDERS

VERSION = 1


class Entries(BaseModel):
    """All that the user has entered in the adviser.

    `names` go clockwise, and `seat` is the user's. Each entry is a card's name or a choice's move.

    `id` tells the game from others, and names its log. A game without one is not logged.
    """

    model_config = ConfigDict(extra="forbid")

    version: int = Field(VERSION, ge=VERSION, le=VERSION)
    game: str
    rules: str = ""
    names: list[str] = Field(min_length=1)
    seat: int = Field(0, ge=0)
    entries: list[str] = []
    id: str = Field("", pattern=r"^[0-9a-f-]{0,40}$")


@dataclass(frozen=True)
class Position:
    """A mirrored game after the user's entries.

    `taken` counts the entries that were possible. `refused` is why the next was not.
    """

    mirror: Mirror
    question: Question | None
    taken: int
    refused: str | None

    @classmethod
    def after(cls, given: Entries) -> "Position":
        names = [checked_name(name) for name in given.names]
        if len(set(names)) < len(names):
            raise UsageError("each player needs a name of their own")
        if given.seat >= len(names):
            raise UsageError(f"there is no seat {given.seat} among {len(names)}")
        rules, ui = TableSetup.of(given.game, given.rules, len(names)).rules, TABLE_UIS[given.game]
        mirror = ui.mirror(GAMES[given.game], rules, names, given.seat, ui.ask)
        questions = mirror.questions()
        question: Question | None = next(questions)
        for taken, entry in enumerate(given.entries):
            if refused := refusal(question, entry) if question else "The game is over":
                return cls(mirror, question, taken, refused)
            try:
                question = questions.send(entry)
            except StopIteration:
                question = None
        return cls(mirror, question, len(given.entries), None)

    def picture(self) -> dict[str, Any]:
        mirror, question = self.mirror, self.question
        scenes = SCENE_BUILDERS[mirror.game.name]([mirror.me], [0] * len(mirror.names))
        lines = scenes.follow([*mirror.history, *mirror.hand_events()])
        objection = question and question.objection
        return {
            "taken": self.taken,
            "refused": self.refused,
            "names": mirror.names,
            "scene": scenes.scene() if lines else None,
            "lines": lines,
            "ask": question and question.ask,
            "turn": question and question.turn,
            "entered": [str(card) for card in question.entered] if question else [],
            "possible": [str(card) for card in CARDS if not objection(card)] if objection else None,
            "advisable": bool(question and question.view),
            "hands": sum(isinstance(event, HandStart) for events in mirror.games for event in events),
        }

    def advice(self, parameters: str) -> Advice:
        if not self.question or not self.question.view:
            raise UsageError("there is advice only when it is your move")
        return advise(self.mirror.game.name, self.question.view, self.mirror.names, parameters)

    def log(self) -> str:
        """The finished hands, as a `kibitz` log."""
        if not any(self.mirror.games):
            raise UsageError("no hand is finished yet")
        return log_opening(f"Entered in the adviser.\n{self.mirror.caveat}") + log_of(self.mirror.games)

    def write_log(self, path: Path) -> None:
        """Bring a file up to date with the finished hands. A hand that has been undone leaves it."""
        folder = OutputFolder(path.parent)
        if any(self.mirror.games):
            folder.write_text(path, self.log())
        else:
            remove(path, folder.is_ours)
