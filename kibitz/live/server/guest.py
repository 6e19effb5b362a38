"""A seat that is played over the network, by a person or a bot, through one connection after another."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import VERSION, Start, ending, move_from, request
from cardtable.rules.game import View
from cardtable.runtime.errors import IllegalMoveError
from kibitz.live.server.connection import Connection
from kibitz.live.server.limits import Limits
from kibitz.live.server.occupants import Occupant

_FAULTS = {str(fault): fault for fault in Fault}
_START = 0  # in place of a question's number


class Guest(Occupant):
    """A seat that is played over the network.

    `view` is there while a move is awaited, and `asked` numbers those questions.

    `changed` is called when the guest comes or goes, and `prompted` when a person has a question to be shown.
    """

    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.link: Connection | None = None
        self.view: View | None = None
        self.asked, self.deadline, self.left_at = 0, 0.0, time.monotonic()
        self.is_person = self.has_come = False
        self.has_returned = False  # a person has shown a sign of life since forfeiting
        self.changed: Callable[[], None] = lambda: None
        self.prompted: Callable[[], None] = lambda: None
        self._limits, self._wake = limits, asyncio.Event()
        self._start: Json | None = None
        self._owed = deque[int]()  # a bot answers in order, so a late answer is never taken for a later question's
        self._answer: int | ForfeitError | None = None
        self._spare: dict[str, float] = {}

    def attach(self, link: Connection) -> None:
        if self.link:
            self.link.refuse("this seat has been taken over from another window or program")
        self.link, self.is_person, self.has_returned = link, not link.is_bot, True
        self.has_come = True
        self._owed.clear()
        self._greet()
        self._prompt()
        self._notify()

    def detach(self, link: Connection) -> None:
        if self.link is link:
            self.link, self.left_at = None, time.monotonic()
            self._notify()

    def _notify(self) -> None:
        self._wake.set()
        self.changed()

    def _tell_bot(self, message: Json, number: int | None = None) -> None:
        if self.link and self.link.is_bot:
            self.link.send(message)
            self._owed += [] if number is None else [number]

    def _greet(self) -> None:
        if self._start:
            self._tell_bot(self._start, _START)

    def _prompt(self) -> None:
        if self.view and self._start and not self.is_person:
            self._tell_bot(request(self._start["game"], self.view), self.asked)

    async def begin(self, table: str, start: Start, seed: int) -> None:
        self._start, self._answer = start.message() | {"table": table, "seconds": self._limits.bot_seconds}, None
        self._spare = {"away": self._limits.away_seconds, "starting": self._limits.start_seconds}
        self._greet()

    async def choose(self, view: View) -> int:
        self.view, self.asked = view, self.asked + 1
        try:
            if self._answer is None:
                self._prompt()
                await self._await_answer()
            answer, self._answer = self._answer, None
        finally:
            self.view = None
        if isinstance(answer, ForfeitError):
            raise answer
        assert answer is not None
        return answer

    async def _await_answer(self) -> None:
        """Wait for a move. Time spent away or starting comes from what is spare for that, and then from the move's."""
        allowed = left = self._limits.person_seconds if self.is_person else self._limits.bot_seconds
        while self._answer is None:
            state = "away" if not self.link else "starting" if _START in self._owed else "thinking"
            spare, began = self._spare.get(state, 0.0), time.monotonic()
            self.deadline = began + spare + left
            self._wake.clear()
            if self.is_person:
                self.prompted()
            try:
                async with asyncio.timeout(spare + left):
                    await self._wake.wait()
            except TimeoutError:
                reason = "its connection was down for too long" if state == "away" else f"no move came in {allowed:g} s"
                self._answer = ForfeitError(Fault.TIMEOUT, reason) if self._answer is None else self._answer
            spent = time.monotonic() - began
            self._spare[state], left = max(spare - spent, 0.0), left - max(spent - spare, 0.0)

    def hear_bot(self, message: Json) -> bool:
        """Take in a bot's message. Gives whether it was an answer to anything."""
        if not self._owed:
            return False
        number = self._owed.popleft()
        current = self._start and _START not in self._owed if number == _START else self.view and number == self.asked
        if current and self._answer is None:
            self._answer = self._judge(message, None if number == _START else self.view)
        self._wake.set()
        return True

    @staticmethod
    def _judge(message: Json, view: View | None) -> int | ForfeitError | None:
        if (fault := _FAULTS.get(str(message.get("fault")))) is not None:
            return ForfeitError(fault, f"{message.get('reason', '')!s:.500}")
        if view is None:
            reason = f"it answered `start` with protocol {message.get('protocol')!r:.20}, and not {VERSION}"
            return None if message.get("protocol") == VERSION else ForfeitError(Fault.GARBLED, reason)
        if "move" not in message:
            return ForfeitError(Fault.GARBLED, 'it sent something other than a JSON object with "move"')
        try:
            return move_from(message["move"], view.legal)
        except IllegalMoveError as error:
            return ForfeitError(Fault.ILLEGAL, str(error))

    def hear_person(self, message: Json) -> bool:
        """Take in a person's move. Gives whether it was taken: a wrong one, or a second click, costs nothing."""
        if self.view is None or self._answer is not None or message.get("asked") != self.asked:
            return False
        try:
            self._answer = move_from(message.get("move"), self.view.legal)
        except IllegalMoveError:
            return False
        self._wake.set()
        return True

    async def finish(self, view: View) -> None:
        if self._start:
            self._tell_bot(ending(self._start["game"], view))

    async def leave(self, forfeit: ForfeitError | None = None) -> None:
        self._start, self.has_returned = None, False
        if forfeit:
            self._tell_bot({"type": "forfeit", "fault": str(forfeit.fault), "reason": forfeit.reason})
