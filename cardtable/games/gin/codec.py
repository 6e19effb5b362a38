"""A view of gin in the protocol."""

from cardtable.games.gin import kernels
from cardtable.games.gin.events import Ending
from cardtable.games.gin.rules import GinRules
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import PHASES, Action, GinView, LastHand
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.cards import CARDS, NO_CARD

_KEYS = (
    *("seat", "mover", "number", "phase", "hand", "drawn", "deadwood", "pile", "stock_left", "knock_limit"),
    *("first", "declines", "discards", "last_thrown", "own_holds", "own_took", "own_threw", "own_refused"),
    *("opponent_holds", "opponent_took", "opponent_threw", "opponent_refused"),
    *("totals", "knocks", "gins", "undercuts", "last_hand"),
)
_SETS = {"holds": "known", "took": "picked", "threw": "thrown", "refused": "refused"}


def restore(facts: Json, rules: GinRules, legal: tuple[int, ...]) -> GinView:
    public, seat = new_state(rules)["public"], facts["seat"]
    fill(public, facts, "mover", "number", "stock_left", "knock_limit", "declines")
    fill(public, facts, "totals", "knocks", "gins", "undercuts")
    public["phase"], public["over"] = PHASES.index(facts["phase"]), facts["phase"] == "over"
    public["starter"] = facts["first"]
    pile = [NUMBERS[card] for card in facts["pile"]]
    public["pile"][: len(pile)], public["pile_size"], public["piled"] = pile, len(pile), bits(facts["pile"])
    for key, field in _SETS.items():
        public[field][seat], public[field][1 - seat] = bits(facts[f"own_{key}"]), bits(facts[f"opponent_{key}"])
    public["turns"], public["last_thrown"] = len(facts["discards"]), [NUMBERS[card] for card in facts["last_thrown"]]
    for turn, card in enumerate(facts["discards"], 1):
        if card:
            public["thrown_on"][NUMBERS[card]] = turn
    if last := facts["last_hand"]:
        public["ending"], public["points"] = Ending[last["ending"].upper()], last["points"]
        public["winner"] = kernels.NOBODY if last["winner"] is None else last["winner"]
    drawn = CARDS[NUMBERS[facts["drawn"]]] if facts["drawn"] else NO_CARD
    return GinView(seat, legal, bits(facts["hand"]), public, drawn)


CODEC = Codec(_KEYS, restore, by_text(CARDS, Action), objects=[LastHand])
