"""Building an entry of the contest against the contest's engine."""

import os
import re
from importlib.resources import files
from pathlib import Path

import orjson

from cardtable.games.gin.framework.calls import ContestConversation
from cardtable.matches.programs.frameworks import BuildError, Framework, built, compiler, run_compiler, source_text
from cardtable.matches.programs.limits import Limits
from cardtable.players.knobs import Knobs, is_number, with_constants_set
from cardtable.runtime.errors import UsageError

_COMMENT_OR_STRING = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'""")
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
_IMPORTED = re.compile(r"\bimport\s+(?:static\s+)?([a-z_]\w*(?:\.[a-z_]\w*)*)\.([A-Z*]\w*)")
_TYPE_OR_BRACE = re.compile(r"[{}]|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+(\w+)([^{]*)")
_CONSTANT = (
    r"^(?![ \t]*(?://|\*)).*?\b(?P<type>int|long|short|byte|float|double|boolean|[A-Z][\w.]*)[ \t]+"
    r"""(?:\w+\s*=[^,;()]*,\s*)*NAME\s*=\s*(?P<value>[-+]?[\w.]+(?:[eE]-\d+\w?)?|"[^"\n]*")\s*[,;]"""
)
_PRIMITIVES = {"Integer": "int", **{name.title(): name for name in ("long", "short", "byte", "float", "double")}}
_REMEDY = "Install a JDK, as with `apt install default-jdk-headless`."


class Contest(Framework):
    title, suffix, landmark = "the gin contest", ".java", "GinRummyPlayer.java"
    conversation = ContestConversation

    def command(self, entry: Path, knobs: Knobs, limits: Limits) -> tuple[str, ...]:
        javac, java = (compiler(name, entry, _REMEDY) for name in ("javac", "java"))
        engine, text = self.source_for(entry), _with_knobs(source_text(entry), entry, knobs)
        sources, engine_package = _sources(entry, text, engine)
        player = _path_of(text, entry)
        seat = files(__package__).joinpath("KibitzSeat.java").read_text()
        sources |= {player: text, "KibitzSeat.java": f"import {engine_package}.*; " * bool(engine_package) + seat}
        jars = _jars(entry, text)
        libraries = [str(jar) for jar in jars]
        options = ["-nowarn", "-proc:none", "-encoding", "UTF-8", "-Xmaxerrs", "3", "-sourcepath", ".", "-d", "classes"]

        def build(folder: Path) -> None:
            (folder / "classes").mkdir(exist_ok=True)
            path = os.pathsep.join(["classes", *libraries])
            run_compiler([javac, *options, "-cp", path, player, "KibitzSeat.java"], folder, entry)

        folder = built(sources, [Path(javac), *jars], build)
        settings = [f"-Dknob.{name}={value!r}" for name, value in knobs.items() if is_number(value)]
        memory = ["-XX:+UseSerialGC", "-XX:-UsePerfData", f"-Xmx{max(limits.memory_mb * 3 // 4, 16)}m"]
        name = ".".join(filter(None, [package_of(text), _class_of(text, entry)]))
        path = os.pathsep.join([str(folder / "classes"), *libraries])
        return java, *memory, *settings, "-cp", path, "KibitzSeat", name


def package_of(text: str) -> str:
    return found[1] if (found := _PACKAGE.search(_code(text))) else ""


def _code(text: str) -> str:
    return _COMMENT_OR_STRING.sub(" ", text)


def _top_level_types(text: str) -> list[re.Match[str]]:
    """Each one's match has its `public`, its name and what it extends."""
    types, depth = [], 0
    for found in _TYPE_OR_BRACE.finditer(_code(text)):
        depth += (found[0] == "{") - (found[0] == "}")
        types += [found] * (bool(found[2]) and not depth)
    return types


def _class_of(text: str, entry: Path) -> str:
    if not (types := _top_level_types(text)):
        raise BuildError(f"{entry} defines no class")
    players = [one for one in types if "GinRummyPlayer" in one[3] or (one[1] and "extends" in one[3])]
    return max(players or types, key=lambda one: bool(one[1]))[2]


def _path_of(text: str, file: Path) -> str:
    """Where javac expects a source: under its package, and named after its public class."""
    names = [one[2] for one in sorted(_top_level_types(text), key=lambda one: (not one[1], one[2] != file.stem))]
    return Path(*package_of(text).split("."), f"{names[0] if names else file.stem}.java").as_posix()


def _root_of(file: Path, text: str) -> Path:
    """The folder that a source's package is counted from."""
    folder, parts = file.absolute().parent, tuple(filter(None, package_of(text).split(".")))
    return folder.parents[len(parts) - 1] if parts and folder.parts[-len(parts) :] == parts else folder


def _jars(entry: Path, text: str) -> list[Path]:
    """The libraries beside the entry, or in its project's `lib`."""
    folder, root = entry.absolute().parent, _root_of(entry, text)
    homes = folder, folder / "lib", root / "lib", root.parent / "lib"
    return sorted({jar for home in homes for jar in home.glob("*.jar")})


def _sources(entry: Path, text: str, engine: Path) -> tuple[dict[str, str], str]:
    """The sources that the entry may use, by their paths; and the package in which it expects the engine."""
    own = package_of(source_text(engine / Contest.landmark))
    imported = (
        one for one, name in _IMPORTED.findall(_code(text)) if one in (own, "ginrummy") or name == "GinRummyPlayer"
    )
    extends_its_own = not re.search(r"\bCard\b|GinRummyPlayer", _code(text))
    expected = next(imported, own if extends_its_own or (own and f"{own}.Card" in text) else package_of(text))
    sources, root, seen = dict[str, str](), _root_of(entry, text), set[Path]()
    folders = [engine, entry.absolute().parent]
    for folder in folders:
        for file in [] if folder in seen else sorted(filter(Path.is_file, folder.glob("*.java"))):
            source = source_text(file)
            if folder == engine and own != expected and package_of(source) == own:
                source = f"package {expected}; " * bool(expected) + _PACKAGE.sub("", source, 1)
            path = _path_of(source, file)
            if path not in sources or (Path(path).name == file.name and folder != engine):
                sources[path] = source
            folders += {root.joinpath(*package.split(".")) for package, _ in _IMPORTED.findall(source)} - seen
        seen.add(folder)
    return sources, expected


def _with_knobs(text: str, entry: Path, knobs: Knobs) -> str:
    """The source with its knobs set. Numbers are read as it starts, so that one build serves for all their values."""

    def expression(name: str, constant: re.Match[str]) -> str:
        value, kind = knobs[name], _PRIMITIVES.get(constant["type"], constant["type"])
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str):
            if kind == "String":
                return orjson.dumps(value).decode()
            return value if "." in value else constant["value"][: constant["value"].rfind(".") + 1] + value
        if kind not in ("float", "double") and value != int(value):
            raise UsageError(f"{entry}: {name} is declared as {constant['type']}, so it cannot be {value}")
        return f'({kind}) Double.parseDouble(System.getProperty("knob.{name}"))'

    return with_constants_set(text, entry, knobs, _CONSTANT, expression)
