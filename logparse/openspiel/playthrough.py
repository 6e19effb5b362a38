"""`openspiel`: playthroughs. Their dumps of the state change between versions, so only the actions are read."""

import re
from collections import deque

from logparse.openspiel import is_playthrough
from logparse.openspiel.record import KINDS, Record, add_hands, parameters_in
from logparse.plugins import Log, file_format


def read(log: Log) -> None:
    games: list[tuple[int, str, Record]] = []
    for line, text in enumerate(map(str.strip, log.text.split("\n")), 1):
        if text.startswith("game: "):
            games.append((line, text.removeprefix("game: "), Record(parameters_in(text), deque())))
        elif games and text.startswith("GetParameters() = "):
            games[-1][2].parameters = {**games[-1][2].parameters, **parameters_in(text)}
        elif games and text.startswith("action: "):
            games[-1][2].actions.append((line, int(found[0]) if (found := re.fullmatch(r"\d{1,9}", text[8:])) else -1))
            games[-1][2].returns = ()
        elif games and text == "IsTerminal() = True":
            games[-1][2].is_over = True
        elif games and text.startswith("Returns() = ["):
            games[-1][2].returns = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text)]
    for line, game, record in games:
        add_hands(log, line, game, record)


FORMAT = file_format("openspiel", "OpenSpiel's playthroughs of Oh Hell, gin and cribbage", KINDS, is_playthrough, read)
