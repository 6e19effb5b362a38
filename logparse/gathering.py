"""Deciding what to read: files afresh, or what a store already holds of them."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from logparse import manifest
from logparse.files.finding import STDIN, STORE_MANIFEST, Found, find
from logparse.files.unpacking import Unpacker, printable
from logparse.ledger import refuse_overwriting
from logparse.parts import Part
from logparse.problems import Findings
from logparse.registry import Formats
from logparse.sources import Source, examine, set_aside_copies, set_aside_outgrown


@dataclass
class Gathering:
    """Ends with the `sources`, and with the `parts` and `findings` of those that came from stores."""

    formats: Formats
    scratch: Path
    progress: Callable[[str, int, int], None]
    sources: list[Source] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    inputs: list[Path | str] = field(default_factory=list)

    def gather(self, paths: Iterable[str | os.PathLike[str]], store: Path | None, prune: bool) -> "Gathering":
        paths = list(paths)
        found = find(paths)
        if store and store.exists():
            refuse_overwriting(store, list(map(Path, paths)))
            found = [one for one in found if not (one.is_store and store.samefile(one.path))]
        files = {printable(one.absolute): one for one in found if not one.is_store}
        stamps = {origin: _stamp(one) for origin, one in files.items()}
        stores = [(one.path, False) for one in found if one.is_store]
        if store and (store / STORE_MANIFEST).exists():
            stores.append((store, prune))
        held = self._from_stores(stores, stamps)
        self._from_files([one for origin, one in files.items() if origin not in held])
        self.inputs = [one.path for one in found if one.named or one.is_store]
        self.inputs += {one.origin for one in self.sources if one.format and one.origin}
        return self

    def _from_stores(self, stores: list[tuple[Path, bool]], stamps: dict[str, tuple[int, int]]) -> set[str]:
        """Take over what is still true in each store. Gives the origins that need no reading."""
        contents = [(manifest.load(folder), prune) for folder, prune in stores]
        newest = dict(stamps)
        for source in (one for content, _ in contents for one in content.sources if one.origin not in stamps):
            newest[source.origin] = max(
                newest.get(source.origin, source.stamp), source.stamp, key=lambda stamp: stamp[1]
            )
        held: set[str] = set()
        for content, prune in contents:
            stale = held | _stale_origins(content, stamps, newest, self.formats)
            usable = {
                number: source
                for number, source in enumerate(content.sources)
                if source.origin not in stale and (source.origin in stamps or not prune)
            }
            renumbered = {number: len(self.sources) + place for place, number in enumerate(usable)}
            self.sources += usable.values()
            self.parts += [part.keeping(renumbered) for part in content.parts]
            self.findings.absorb(content.findings.keeping(renumbered))
            held |= {source.origin for source in usable.values() if source.origin}
        return held

    def _from_files(self, files: list[Found]) -> None:
        unpacker, met = Unpacker(self.scratch), {one.absolute for one in files}
        for done, one in enumerate(files, 1):
            examined = self._examine(one, unpacker)
            self.sources += examined
            # Naming one file of a pair is naming the pair.
            for companion in (source.companion for source in examined if source.companion):
                beside = Found(one.path.with_name(companion.name + one.path.name.removeprefix(examined[0].path.name)))
                if one.named and len(examined) == 1 and beside.absolute not in met and beside.path.is_file():
                    met.add(beside.absolute)
                    files.append(beside)
            self.progress("Finding logs", done, len(files))
        set_aside_outgrown(self.sources)
        set_aside_copies(self.sources)
        live = {number: number for number, source in enumerate(self.sources) if source.status == "read"}
        self.parts = [kept for part in self.parts if (kept := part.keeping(live)).sources]
        self.findings = self.findings.keeping(live)

    def _examine(self, one: Found, unpacker: Unpacker) -> list[Source]:
        origin, stamp = "" if str(one.path) == STDIN else printable(one.absolute), _stamp(one)
        if one.skipped or one.error:
            aside = Source(printable(str(one.path)), PurePath(origin), origin, stamp)
            return [aside.set_aside("broken", one.error) if one.error else aside.set_aside("skipped", one.skipped)]
        plains = unpacker.unpack(one)
        sources = [examine(plain, one.named and len(plains) == 1, self.formats) for plain in plains]
        for source in sources:
            source.origin, source.stamp = origin if one.is_file else "", stamp
        return sources


def _stamp(file: Found) -> tuple[int, int]:
    return (file.status.st_size, file.status.st_mtime_ns) if file.status else (0, 0)


def _stale_origins(
    content: manifest.Content, stamps: dict[str, tuple[int, int]], newest: dict[str, tuple[int, int]], formats: Formats
) -> set[str]:
    """The files to forget: those that have changed, and those at hand that might now be read differently."""
    stale = {one.origin for one in content.sources if one.origin and one.stamp != newest[one.origin]}
    with_logs = {one.origin for one in content.sources if one.status == "read"}
    doubtful = {one.origin for one in content.sources if one.status in ("duplicate", "broken")}
    if not content.current:  # What a plugin read stays, if that is not at hand to read it again.
        doubtful |= {one.origin for one in content.sources if not one.format or one.format in formats}
    doubtful |= {
        one.origin for one in content.sources if one.format in formats and formats[one.format].edition != one.edition
    }
    stale |= stamps.keys() & (doubtful | {one.origin for one in content.sources} - with_logs)
    origins = {one.path: one.origin for one in content.sources}
    parted = (one for one in content.sources if one.companion and origins.get(one.companion, "?") in stale | {"?"})
    return stale | {one.origin for one in parted if one.origin in stamps or one.companion in origins}
