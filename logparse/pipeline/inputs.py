"""Deciding what to read: files afresh, or what a store already holds of them."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from cardtable.runtime.file_labels import digest
from logparse.files.finding import STDIN, STORE_MANIFEST, Found, find
from logparse.files.unpacking import Unpacker, printable
from logparse.formats.registry import Formats
from logparse.pipeline.copies import set_aside_copies, set_aside_identical
from logparse.pipeline.parts import Part
from logparse.pipeline.problems import Diagnostics
from logparse.pipeline.sources import Source, Stamp, examine
from logparse.store import manifest
from logparse.store.history import History


@dataclass
class Inputs:
    """The `sources` of one reading, with their `parts` and `diagnostics`.

    `gather` lists the sources, and takes the transcripts of those that are in stores. Once the caller has added those
    of the others, `count_each_once` sets the copies aside.
    """

    formats: Formats
    scratch: Path
    progress: Callable[[str, int, int], None]
    sources: list[Source] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    inputs: list[Path] = field(default_factory=list)

    def gather(self, paths: Iterable[str | os.PathLike[str]], store: Path | None, prune: bool) -> "Inputs":
        found = find(paths)
        if store and store.exists():
            found = [one for one in found if not (one.is_store and store.samefile(one.path))]
        files = {_origin(one): one for one in found if not one.is_store}
        stores = [(manifest.snapshot(one.path, self.scratch), False) for one in found if one.is_store]
        if store and (store / STORE_MANIFEST).exists():
            stores.append((manifest.load(store), prune))
        held = self._from_stores(stores, files)
        self._from_files([one for origin, one in files.items() if origin not in held])
        logs = {one.origin for one in self.sources if one.format}
        self.inputs = [one.path for one in found if one.named or one.is_store or _origin(one) in logs]
        set_aside_identical(self.sources)
        self._drop(())
        return self

    def count_each_once(self) -> None:
        self._drop(History(self.sources, self.parts, self.diagnostics, self.scratch).settle())
        set_aside_copies(self.sources, self.parts, self.formats)
        self._drop({number for number, one in enumerate(self.sources) if one.superseded and one.status != "read"})
        _make_names_unique([source for source in self.sources if source.status == "read"])

    def forget_transcripts(self, sources: Collection[int]) -> None:
        """Forget what was read from those sources, so that they can be read again."""
        if sources:
            self._renumber({number: number for number in range(len(self.sources)) if number not in sources})

    def _drop(self, forgotten: Collection[int]) -> None:
        """Forget those sources, and the transcripts and problems of any other that is not to be read."""
        kept = [number for number in range(len(self.sources)) if number not in forgotten]
        renumbered = {number: place for place, number in enumerate(kept) if self.sources[number].status == "read"}
        self.sources = [self.sources[number] for number in kept]
        self._renumber(renumbered)

    def _renumber(self, renumbered: Mapping[int, int]) -> None:
        self.parts = [rest for part in self.parts if (rest := part.keeping(renumbered)).sources]
        self.diagnostics = self.diagnostics.keeping(renumbered)

    def _from_stores(self, stores: list[tuple[manifest.Content, bool]], files: Mapping[str, Found]) -> set[str]:
        """Take over each store's sources, and mark those whose file has changed. Gives the origins that have not."""
        at_hand = {origin: _stamp(one) for origin, one in files.items()}
        stored = sorted((one for content, _ in stores for one in content.sources), key=lambda one: one.stamp[1])
        newest = {one.origin: one.stamp for one in stored if not one.superseded} | at_hand
        held: set[str] = set()
        for content, prune in stores:
            stale = held | _stale_origins(content, at_hand.keys(), newest, self.formats)
            _hand_over_to_copies(content.sources, stale, at_hand.keys())
            usable = {}
            for number, source in enumerate(content.sources):
                if source.origin in stale and not source.superseded:
                    source.superseded = source.just_superseded = True
                wanted = source.origin in at_hand and not source.superseded if prune else True
                if wanted and (source.status == "read" or not source.superseded):
                    usable[number] = source
            renumbered = {number: len(self.sources) + place for place, number in enumerate(usable)}
            self.sources += usable.values()
            self.parts += [part.keeping(renumbered) for part in content.parts]
            self.diagnostics.absorb(content.diagnostics.keeping(renumbered))
            held |= {source.origin for source in usable.values() if source.origin and not source.superseded}
        for source in self.sources:
            if (file := files.get(source.origin)) and not source.superseded:
                source.name = printable(str(file.path)) + source.member
        return held

    def _from_files(self, files: list[Found]) -> None:
        unpacker, met = Unpacker(self.scratch), {one.absolute for one in files}
        for done, one in enumerate(files, 1):
            examined = self._examine(one, unpacker)
            self.sources += examined
            # Naming one file of a pair is naming the pair.
            for companion in (source.companion for source in examined if source.companion):
                beside = _beside(one, examined[0], companion) if one.named and len(examined) == 1 else None
                if beside and beside.absolute not in met:
                    met.add(beside.absolute)
                    files.append(beside)
            self.progress("Finding logs", done, len(files))

    def _examine(self, one: Found, unpacker: Unpacker) -> list[Source]:
        name, from_stdin = printable(str(one.path)), str(one.path) == STDIN
        if one.skipped or one.error:
            aside = Source(name, PurePath(printable(one.absolute)))
            sources = [aside.set_aside("broken", one.error) if one.error else aside.set_aside("skipped", one.skipped)]
        else:
            plains = unpacker.unpack(one)
            sources = [examine(plain, one.named and len(plains) == 1, self.formats) for plain in plains]
        for source in sources:
            lasts = not from_stdin and (one.is_file or one.skipped or one.error)  # a pipe cannot be read again
            source.origin, source.stamp = _origin(one) if lasts else "", _stamp(one)
            source.member = "" if from_stdin else source.name.removeprefix(name)
            source.label = source.name if from_stdin else printable(one.label) + source.member
        return sources


def _beside(file: Found, source: Source, companion: PurePath) -> Found | None:
    """The other file of a pair, packed as this one is."""
    packing = file.path.name[len(source.path.name) :]
    paths = (file.path.with_name(companion.stem + way(companion.suffix) + packing) for way in (str.lower, str.upper))
    return next((Found(path, path) for path in paths if path.is_file()), None)


def _origin(file: Found) -> str:
    return digest(printable(file.absolute))


def _stamp(file: Found) -> Stamp:
    return (file.status.st_size, file.status.st_mtime_ns) if file.status else (0, 0)


def _stale_origins(
    content: manifest.Content, at_hand: Collection[str], newest: Mapping[str, Stamp], formats: Formats
) -> set[str]:
    """The files that have changed, and those at hand that might now be read differently."""
    sources = [one for one in content.sources if one.origin and not one.superseded]
    doubtful = {one.origin for one in sources} - {one.origin for one in sources if one.status == "read"}
    for one in sources:
        # What a plugin read stays, if that is not at hand to read it again.
        upgraded = not content.current and (not one.format or one.format in formats)
        edited = one.format in formats and formats[one.format].edition != one.edition
        if upgraded or edited or one.status in ("duplicate", "broken"):
            doubtful.add(one.origin)
    stale = {one.origin for one in sources if one.stamp != newest[one.origin]} | doubtful.intersection(at_hand)
    origins = {one.path: one.origin for one in sources}
    stale |= {origins.get(one.companion, "") for one in sources if one.companion and one.origin in stale} & {*at_hand}
    parted = (one for one in sources if one.companion and origins.get(one.companion, "?") in stale | {"?"})
    return stale | {one.origin for one in parted if one.origin in at_hand or one.companion in origins}


def _hand_over_to_copies(sources: list[Source], stale: set[str], at_hand: Collection[str]) -> None:
    """Let a moved log keep its history. It is stored under its old place, and is a copy at its new one."""
    moved = {one.sha256: one for one in sources if one.status == "duplicate" and one.origin in stale}
    for source in sources:
        copy = moved.get(source.sha256) if source.status == "read" and source.origin not in at_hand else None
        if copy and not source.superseded and not source.companion and copy.path.name == source.path.name:
            source.origin, source.path = copy.origin, copy.path


def _make_names_unique(sources: list[Source]) -> None:
    """Number each log but the first of those that have one name, from different folders, days or pipes."""
    for attribute in ("name", "label"):
        taken, uses = {getattr(source, attribute) for source in sources}, Counter[str]()
        for source in sources:
            unique = name = getattr(source, attribute)
            uses[name] += 1
            while uses[name] > 1 and (unique := f"{name} #{uses[name]}") in taken:
                uses[name] += 1
            setattr(source, attribute, unique)
