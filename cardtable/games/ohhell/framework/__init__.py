"""Bots of the Monash Oh Hell course: a Haskell module with `makeBid` and `playCard`."""

import re
import shutil
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from cardtable.games.ohhell.rules import OhHellRules
from cardtable.games.ohhell.view import OhHellView
from cardtable.matches.programs.conversation import Ask, Conversation
from cardtable.matches.programs.frameworks import Framework, built, compiler, run_compiler, source_text
from cardtable.matches.programs.limits import Limits
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start
from cardtable.players.knobs import Knobs, Value, is_number, with_constants_set
from cardtable.rules.cards import CARD_NAMES, Card
from cardtable.runtime.errors import UsageError

# By the course's numbers for them: 13 times the place of the suit in its `Enum`, plus that of the rank.
_NAMES = [rank + suit for suit in "SCDH" for rank in "23456789TJQKA"]
_NUMBERS = [_NAMES.index(name) for name in CARD_NAMES]

_MODULE = re.compile(r"^module\s+([\w.]+)", re.MULTILINE)
_IMPORT = re.compile(r"^import\s+(?:qualified\s+)?([\w.]+)", re.MULTILINE)
_CONSTANT = (
    r"^[ \t]*(?:(?:let|where)[ \t]+)?NAME[ \t]*=\s*"
    r"""(?P<value>\(?-?[\w.]+(?:e-\d+)?\)?|"[^"\n]*")[ \t]*(?=--|::|$)"""
)
_EXTENSIONS = re.compile(r"^\s*default-extensions:((?:[\s,\[\]-]*[A-Z]\w+)+)", re.MULTILINE)
_USUAL_EXTENSIONS = ("Haskell2010", "NamedFieldPuns", "DuplicateRecordFields")


class CourseConversation(Conversation[OhHellView]):
    """Calls of the course's two functions, as Haskell reads them. Each list has the latest first."""

    def __init__(self, start: Start, ask: Ask) -> None:
        super().__init__(start, ask)
        assert isinstance(start.rules, OhHellRules)
        if start.rules.no_trumps or not start.rules.trumps:
            raise UsageError("a bot of the course is always given a turned card, so it cannot play without trumps")

    def opening(self) -> Json:
        return {"type": "start"}

    def move(self, view: OhHellView) -> object:
        turned, hand, players = _NUMBERS[view.public["turned"]], [_NUMBERS[card] for card in view.hand], view.players
        leader = view.first if view.bidding else (view.seat - len(view.trick)) % players
        bids = [(seat % players, view.bids[seat % players]) for seat in range(leader, leader + players)][::-1]
        if view.bidding:
            made = [bid for _, bid in bids if bid is not None]
            return self.ask({"type": "move", "call": f"MakeBid {turned} {hand} {players} {made}"})
        plays = view.plays
        tricks = [_trick(plays[end - players : end]) for end in range(players, len(plays) + 1, players)][::-1]
        call = f"PlayCard {view.seat} {hand} {bids} {turned} {tricks} {_trick(view.trick)}"
        card = self.ask({"type": "move", "call": call})
        return _NAMES[card] if isinstance(card, int) and 0 <= card < len(_NAMES) else card

    def ending(self, view: OhHellView) -> Json:
        return {"type": "end"}


def _trick(plays: Iterable[tuple[int, Card]]) -> list[tuple[int, int]]:
    return [(_NUMBERS[card], seat) for seat, card in plays][::-1]


class Course(Framework):
    title, suffix, landmark = "the Oh Hell course", ".hs", "OhTypes.hs"
    conversation = CourseConversation

    def command(self, entry: Path, knobs: Knobs, limits: Limits) -> tuple[str, ...]:
        project = next((home for home in entry.absolute().parents if (home / "stack.yaml").is_file()), None)
        stack = project and shutil.which("stack")
        program = stack or compiler("ghc", entry, "Install GHC, as with `apt install ghc libghc-cassava-dev`.")
        framework, text = self.source_for(entry), _with_knobs(source_text(entry), entry, knobs)
        module = found[1] if (found := _MODULE.search(text)) else "Player"
        sources = {name: files(__name__).joinpath(name).read_text() for name in ("KibitzMain.hs", "KibitzKnobs.hs")}
        sources["KibitzMain.hs"] = sources["KibitzMain.hs"].replace("qualified Player", f"qualified {module} as Player")
        sources |= _imported([text, *sources.values()], [entry.parent, framework], module)
        sources[f"entry/{entry.name}"] = text
        flags = [f"-X{one}" for one in (*_USUAL_EXTENSIONS, *_extensions(project or framework.parent))]
        flags += ["-v0", "-w", "-O1", "-outputdir", "objects", "-o", "bot", "KibitzMain.hs", f"entry/{entry.name}"]

        def build(folder: Path) -> None:
            if project and stack:
                through_stack = [stack, "--stack-yaml", str(project / "stack.yaml")]
                run_compiler([*through_stack, "build", "--only-dependencies"], folder, entry)
                run_compiler([*through_stack, "ghc", "--", *flags], folder, entry)
            else:
                run_compiler([program, *flags], folder, entry)

        folder = built(sources | {"flags": " ".join(flags)}, [Path(program)], build)
        return str(folder / "bot"), *(f"{name}={value!r}" for name, value in knobs.items() if is_number(value))


def _with_knobs(text: str, entry: Path, knobs: Knobs) -> str:
    """The source with its knobs set. Numbers are read as it starts, so that one build serves for all their values."""

    def expression(name: str, constant: re.Match[str]) -> str:
        if not is_number(value := knobs[name]):
            return _literal(value, quoted=constant["value"].startswith('"'))
        whole = isinstance(value, int) and re.fullmatch(r"\(?-?\d+\)?", constant["value"])
        return f'(KibitzKnobs.{"whole" if whole else "fraction"} "{name}")'

    text = with_constants_set(text, entry, knobs, _CONSTANT, expression)
    return _IMPORT.sub(r"import qualified KibitzKnobs; \g<0>", text, 1) if knobs else text


def _literal(value: Value, quoted: bool) -> str:
    return '"' + "".join(f"\\{ord(letter)}\\&" for letter in str(value)) + '"' if quoted else str(value)


def _imported(texts: list[str], folders: list[Path], entry_module: str) -> dict[str, str]:
    """The modules in the folders that the texts import, directly or not, by their paths."""
    found: dict[str, str] = {}
    while texts:
        for module in set(_IMPORT.findall(texts.pop())) - {entry_module}:
            name = module.replace(".", "/") + ".hs"
            if name not in found and (file := next((one / name for one in folders if (one / name).is_file()), None)):
                texts.append(found.setdefault(name, source_text(file)))
    return found


def _extensions(project: Path) -> list[str]:
    """The language extensions that a project turns on for all its modules."""
    descriptions = filter(Path.is_file, [project / "package.yaml", *sorted(project.glob("*.cabal"))])
    listed = " ".join(names for file in descriptions for names in _EXTENSIONS.findall(source_text(file)))
    return re.findall(r"\w+", listed)


FRAMEWORK = Course()
