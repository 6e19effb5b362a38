"""Small hands written for these tests, and ways to look at what is read from them."""

from decimal import Decimal

import kibitz

HEADER = "PokerStars Hand #1001:  Hold'em No Limit ($1/$2 USD) - 2024/07/01 20:00:00 CET [2024/07/01 14:00:00 ET]"

STARS = f"""\
{HEADER}
Table 'Vesta' 6-max Seat #1 is the button
Seat 1: Ann ($100 in chips)
Seat 3: Bob ($100 in chips)
Seat 4: Cy ($40 in chips)
Seat 6: Di ($70 in chips) is sitting out
Bob: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to Ann [Ah Kd]
Ann: raises $4 to $6
Bob: folds
Cy: calls $4
*** FLOP *** [2c 7d Ks]
Cy: checks
Ann: bets $10
Cy: calls $10
*** TURN *** [2c 7d Ks] [9h]
Cy: checks
Ann: bets $30
Cy: calls $24 and is all-in
Uncalled bet ($6) returned to Ann
*** RIVER *** [2c 7d Ks 9h] [3s]
*** SHOW DOWN ***
Cy: shows [Kc Qc] (a pair of Kings)
Ann: shows [Ah Kd] (a pair of Kings - Ace kicker)
Ann collected $78 from pot
*** SUMMARY ***
Total pot $81 | Rake $3
Board [2c 7d Ks 9h 3s]
Seat 1: Ann (button) showed [Ah Kd] and won ($78) with a pair of Kings
Seat 3: Bob (small blind) folded before Flop
Seat 4: Cy (big blind) showed [Kc Qc] and lost with a pair of Kings
"""
NETS = {"Ann": 38, "Bob": -1, "Cy": -40}

PHH = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 20, 100]
actions = [
  "d dh p1 KsKh",
  "d dh p2 AsAh",  # the short stack
  "d dh p3 QsQh",
  "p3 cbr 50",
  "p1 cc # a comment inside",
  "p2 cc",
  "d db 2c7d9c",
  "p1 cc",
  "p3 cc",
  "d db 3d",
  "p1 cc",
  "p3 cc",
  "d db 4h",
  "p1 cc",
  "p3 cc",
]
players = ["Ann", "Bob", "Cy"]
"""


def edited(text, *changes):
    """Each pair is a piece that must be there, and what replaces it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def read_text(folder, text, name="log.txt"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return kibitz.read(folder / name)


def read_each(folder, texts):
    """One reading of a file for each text, which is much quicker than a reading of each. Gives each one's part."""
    for number, text in enumerate(texts.values()):
        # Hands with one id would count once, and so would a file that another starts with.
        own = text.replace("#1001", f"#{10_000 + number}").replace("\nantes", f" # file {number}\nantes")
        (folder / f"{number}.txt").write_bytes(own.encode())
    reading = kibitz.read(folder, aliases={name: name for name in (*NETS, "Di")})  # one player in every room
    return {name: Part(reading, str(folder / f"{number}.txt")) for number, name in enumerate(texts)}


class Part:
    """What a reading has of one file."""

    def __init__(self, reading, file):
        self.account = next(one for one in reading.files if one.file == file)
        self.problems = [one for one in reading.problems if one.file == file]
        self.tables = {name: rows.filter(file=file) for name, rows in reading.tables.get("holdem", {}).items()}

    @property
    def nets(self):
        return nets(self.tables)

    @property
    def deal(self):
        return self.tables["deals"].row(0, named=True)


def nets(tables):
    found = {}
    for player, net in tables["seats"].join(tables["results"], on=["hand_id", "seat"]).select("player", "net").rows():
        found[player] = found.get(player, Decimal()) + net
    return found


def play_of(reading):
    """What happened, by players' names, so that formats that number the seats otherwise can be compared."""
    tables = reading.tables["holdem"]
    who = tables["seats"].select("hand_id", "seat", "player")

    def rows(name, *columns):
        joined = tables[name].join(who, on=["hand_id", "seat"])
        return joined.sort("hand_id", "player", "step").select("player", *columns).rows()

    return {
        "results": rows("results", "net", "showdown", "cashed_out"),
        "actions": rows("actions", "street", "kind", "amount", "total", "pot"),
        "boards": tables["boards"].sort("hand_id", "run", "street").select("cards", "run").rows(),
        "stakes": tables["deals"].select("limit", "big_blind", "small_bet", "big_bet").rows(),
        "rakes": tables["pots"]["rake"].to_list(),
    }
