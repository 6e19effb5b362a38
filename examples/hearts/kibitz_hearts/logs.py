"""Hearts in the `kibitz` log. A hand is written as its deal and its moves, and read by playing those again."""

from logparse.native.move_lists import MoveLists

from kibitz_hearts.rules import GAME, HeartsTable, Pass, Play

_HANDS = MoveLists(
    GAME,
    start=lambda rules, players, number, dealt: HeartsTable(rules, players, 0, number=number, dealt=dealt),
    move_of=lambda event: event.card if isinstance(event, Pass | Play) else None,
)
NOTATION, LOG = _HANDS.notation, _HANDS.game_log
