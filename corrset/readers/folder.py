"""Open files, folders and archives as one Collection."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import narwhals as nw

from corrset.collection import Collection
from corrset.errors import CorrsetError, LimitError
from corrset.notes import Note
from corrset.readers.delimited.tabulate import tabulate
from corrset.readers.delimited.text import Text
from corrset.readers.failures import reading
from corrset.readers.files.formats import Content, load
from corrset.readers.files.sources import DATA_SUFFIXES, Source, Unpacker, is_catalog_name
from corrset.readers.options import ReadOptions
from corrset.readers.series.catalog import is_catalog, join_catalog
from corrset.readers.series.combine import combine, kind_of_part
from corrset.readers.series.layout import Part, interpret
from corrset.readers.tables.table import Table, listed

PathLike = str | os.PathLike[str]


def read_files(given: Sequence[PathLike], catalog: Any, chosen: ReadOptions) -> Collection:
    """Files, folders and archives as one collection."""
    paths = list(dict.fromkeys(Path(os.path.abspath(os.path.expanduser(p))) for p in given))  # noqa: PTH100, PTH111
    name = paths[0].name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")

    with _unpacker() as unpacker:
        findings = _Findings(chosen)
        findings.take(_sources(paths, unpacker))
    findings.leave_out("Archives beside the data, not opened", unpacker.passed_over)
    parts = findings.commonest_kind(name)
    with reading(name):
        collection = replace(combine(parts, chosen, findings.notes), name=name)
    if catalog is not None:
        return add_catalog(collection, catalog, chosen)
    return findings.with_own_catalog(collection)


def add_catalog(collection: Collection, catalog: Any, options: ReadOptions) -> Collection:
    """The collection with a catalogue's periods, classes and other columns as its metadata."""
    if not isinstance(catalog, str | os.PathLike):
        with reading("The catalogue"):
            return join_catalog(
                collection, Table.of(nw.from_native(catalog).to_pandas(), "catalogue")
            )
    chosen = ReadOptions(decimal=options.decimal, encoding=options.encoding)
    with _unpacker() as unpacker:
        source = unpacker.sources(Path(catalog).expanduser(), Path(catalog).name)[0]
        with reading(source.name):
            table = _table(load(source, chosen)[:1], chosen)
            if not isinstance(table, Table):
                raise CorrsetError("a catalogue is a table with a column of ids.")
            return join_catalog(collection, table)


@contextmanager
def _unpacker() -> Iterator[Unpacker]:
    with TemporaryDirectory(prefix="corrset-", ignore_cleanup_errors=True) as scratch:
        yield Unpacker(Path(scratch))


def _sources(paths: list[Path], unpacker: Unpacker) -> list[Source]:
    """Every file, under the shortest name that keeps the folders that tell it from the others."""
    found = []
    for path in paths:
        inside = unpacker.sources(path, path.name)
        folder = path.parent if inside[0].required else path
        found += [(folder.as_posix(), source) for source in inside]
    if len({source.name for _, source in found}) < len(found):
        found = [(folder, replace(s, name=f"{folder}/{s.name}")) for folder, s in found]
    # Folders such as band=g hold data, so they stay in the name.
    shared = posixpath.commonpath([posixpath.dirname(s.name.partition("=")[0]) for _, s in found])
    shared = shared.rstrip("/")
    return [replace(s, name=s.name.removeprefix(f"{shared}/")) for _, s in found]


def _table(contents: list[Any], options: ReadOptions) -> Table | Collection:
    """Contents of one shape as one."""
    if isinstance(contents[0], Text):
        return tabulate(contents, options)
    return Table.joined(contents) if isinstance(contents[0], Table) else contents[0]


def _shape(content: Content) -> object:
    if isinstance(content, Text):
        return content.shape
    return tuple(content.names) if isinstance(content, Table) else id(content)


@dataclass
class _Findings:
    """What the files turn out to be: series, catalogues, or something to leave out."""

    options: ReadOptions
    parts: list[tuple[Part, list[Source]]] = field(default_factory=list)
    catalogs: list[tuple[Table, Source]] = field(default_factory=list)
    failures: list[tuple[CorrsetError, list[Source]]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def take(self, sources: list[Source]) -> None:
        """Read files of the same columns as one table: quicker, and more evidence for a guess."""
        alike = defaultdict[object, list[tuple[Source, Content]]](list)
        for source in self._in_one_format(sources):
            with self._attempt([source]):
                for content in load(source, self.options):
                    alike[is_catalog_name(source.name), _shape(content)].append((source, content))
        for group in alike.values():
            files = list(dict.fromkeys(source for source, _ in group))
            with self._attempt(files):
                table = _table([content for _, content in group], self.options)
                group.clear()  # The text is no longer needed.
                if isinstance(table, Collection):
                    self.parts.append((table, files))
                elif is_catalog(table) or (len(alike) > 1 and is_catalog_name(files[0].name)):
                    self.catalogs.append((table, files[0]))
                else:
                    parts = interpret(table, self.options)
                    is_one_each = len(parts) == len(files)
                    self.parts += [
                        (p, [files[n]] if is_one_each else files) for n, p in enumerate(parts)
                    ]

    def _in_one_format(self, sources: list[Source]) -> list[Source]:
        best: dict[str, Source] = {}
        for source in sorted(sources, key=lambda source: DATA_SUFFIXES.index(source.suffix)):
            best.setdefault(source.stem, source)
        copies = {s.name for s in sources if not s.required and best[s.stem] is not s}
        self.leave_out("Copies in another format left out", sorted(copies))
        return [source for source in sources if source.name not in copies]

    @contextmanager
    def _attempt(self, files: list[Source]) -> Iterator[None]:
        try:
            with reading(listed([file.name for file in files], 2)):
                yield
        except CorrsetError as error:
            if isinstance(error, LimitError) or any(file.required for file in files):
                raise
            self.failures.append((error, files))

    def leave_out(self, reason: str, names: list[str]) -> None:
        self.notes.append(Note(reason, len(names), tuple(names)))

    def commonest_kind(self, name: str) -> list[Part]:
        """The parts that can be combined. A few strays in a folder are left out and named."""
        files = Counter[str]()
        for part, sources in self.parts:
            files[kind_of_part(part)] += len(sources)
        if sum(len(sources) for _, sources in self.failures) > files.total():
            raise max(self.failures, key=lambda failure: len(failure[1]))[0]
        if not files:
            raise CorrsetError(
                f"{self.catalogs[0][1].name if self.catalogs else name}: this is a catalogue, with "
                "one line a series and no readings. Give it with --catalog, beside the readings."
            )
        self.notes += [Note(f"Left out {error}") for error, _ in self.failures]
        kind = max(
            files, key=lambda kind: (kind != "prepared series", files[kind], kind != "no times")
        )
        for part, sources in self.parts:
            if (other := kind_of_part(part)) != kind:
                if sources[0].required:
                    raise CorrsetError(
                        f"{sources[0].name} has {other}, but other files have {kind}, so they "
                        "cannot be compared. Open them apart."
                    )
                reason = f"Files with {other} left out, among files with {kind}"
                self.leave_out(reason, [source.name for source in sources])
        return [part for part, _ in self.parts if kind_of_part(part) == kind]

    def with_own_catalog(self, collection: Collection) -> Collection:
        """Join the catalogue that came with the data, preferring one that is called so."""
        unused, used = [], False
        for table, source in sorted(self.catalogs, key=lambda c: not is_catalog_name(c[1].name)):
            if not used:
                with self._attempt([source]):
                    note = Note(f"The catalogue is {source.name}")
                    collection, used = join_catalog(collection.noting(note), table), True
                    continue
            unused.append(source.name)
        return collection.noting(Note("Catalogues not used", len(unused), tuple(unused)))
