"""The files behind what a user names: folders are walked and archives unpacked, within limits."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from corrset import limits
from corrset.errors import CorrsetError
from corrset.readers.failures import reading

COMPRESSIONS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ARCHIVE = re.compile(r"(?i)\.(zip|tgz|tar(\.gz|\.bz2|\.xz)?)$")
# In order of preference, for a folder that holds the same data in several formats.
DATA_SUFFIXES = (
    ".npy", ".npz", ".parquet", ".pq", ".feather", ".fits", ".fit", ".ecsv", ".tsv", ".csv",
    ".ts", ".txt", ".dat", ".arff", ".vot", ".votable", ".xml", ".xlsx", ".xlsm", ".xls",
    ".xlsb", ".ods", ".lc", "",
)  # fmt: skip
NOT_DATA = re.compile(
    r"(?i)(^|/)(\.[^/]|__MACOSX/|~\$|_(SUCCESS|(common_)?metadata|committed|started))"
    r"|(^|/)\d*(readme|licen[cs]e|copying|changelog|citation|notice|thumbs\.db|desktop\.ini)[^/]*$"
    r"|\.(md|rst|pdf|docx?|html?|json|ya?ml|toml|png|jpe?g|gif|svg|py|ipynb|r|m|sh|bib|crc)$"
)
COPY_BYTES = 1 << 20


@dataclass(frozen=True)
class Source:
    """A file on the disk. `name` is its place in its folder or archive, and is safe to show."""

    path: Path
    name: str
    # A file that the user named must be read; one that was only found may be left out.
    required: bool = True

    @property
    def suffix(self) -> str:
        suffix = PurePosixPath(self.name).suffix.lower()
        return suffix if suffix in DATA_SUFFIXES else ""

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]


def files_in(folder: Path) -> list[Path]:
    """The files under a folder, in order, but for hidden ones, documents, pictures and code."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names]
        limits.ARCHIVE_FILES.check(len(found), "the folder")
    wanted = (path for path in found if not NOT_DATA.search(path.relative_to(folder).as_posix()))
    return sorted(path for path in wanted if path.is_file())


class Unpacker:
    """Unpacks into `scratch` under names of its own, so no archive can choose where a file goes."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._files = 0
        self._bytes = 0
        self.passed_over: list[str] = []

    def sources(self, path: Path, name: str) -> list[Source]:
        """The files that a path stands for."""
        if not path.exists():
            raise CorrsetError(f"{name}: there is no such file or folder.")
        with reading(name):
            if path.is_dir():
                inside = [(file, file.relative_to(path).as_posix()) for file in files_in(path)]
                found = self._opened([Source(*file, required=False) for file in inside], depth=1)
            else:
                found = self._opened([Source(path, name)], depth=2)
            if not found:
                raise CorrsetError("there are no data files in it.")
        return found

    def _opened(self, sources: list[Source], depth: int) -> list[Source]:
        """The loose files or, failing them, the archives'. One beside data is its origin."""
        archives = [source for source in sources if ARCHIVE.search(source.name)]
        loose = [source for source in sources if not ARCHIVE.search(source.name)]
        if depth == 0 or any(not is_catalog_name(source.name) for source in loose):
            self.passed_over += [archive.name for archive in archives]
            archives = []
        found = list(map(self._decompressed, loose))
        for archive in archives:
            members = self._opened(list(self._members(archive)), depth - 1)
            prefix = ARCHIVE.sub("/", archive.name) if len(archives) > 1 else ""
            found += [replace(member, name=prefix + member.name) for member in members]
        return found

    def _decompressed(self, source: Source) -> Source:
        name, suffix = os.path.splitext(source.name)  # noqa: PTH122
        if suffix.lower() not in COMPRESSIONS:
            return source
        with COMPRESSIONS[suffix.lower()](source.path) as stream:
            return replace(source, path=self._copy(stream), name=name)

    def _members(self, archive: Source) -> Iterator[Source]:
        files = (
            self._zipped(archive.path)
            if archive.name.lower().endswith(".zip")
            else self._tarred(archive.path)
        )
        unpacked = {name: self._copy(stream) for name, stream in files if not NOT_DATA.search(name)}
        return (Source(unpacked[name], name, required=False) for name in sorted(unpacked))

    def _zipped(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with zipfile.ZipFile(path) as archive:
            check_zip(archive)
            for member in archive.infolist():
                if not member.is_dir():
                    with archive.open(member) as stream:
                        yield _inner_name(member.filename), stream

    def _tarred(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        declared = 0
        with tarfile.open(path) as archive:
            for count, member in enumerate(archive, 1):
                declared += member.size
                limits.ARCHIVE_FILES.check(count, "the archive")
                limits.UNPACKED_BYTES.check(declared, "the archive")
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield _inner_name(member.name), stream

    def _copy(self, stream: IO[bytes]) -> Path:
        self._files += 1
        limits.ARCHIVE_FILES.check(self._files, "the archive")
        path = self._scratch / str(self._files)
        with path.open("xb") as file:
            while block := stream.read(COPY_BYTES):
                self._bytes += len(block)
                limits.UNPACKED_BYTES.check(self._bytes, "the archive")
                file.write(block)
        return path


def check_zip(archive: zipfile.ZipFile) -> None:
    """Refuse a zip file by its own list of contents, before anything is unpacked."""
    members = archive.infolist()
    limits.ARCHIVE_FILES.check(len(members), "the archive")
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in members), "the archive")


def is_catalog_name(name: str) -> bool:
    return bool(re.search(r"(?i)(^|[/_. -])(catalog(ue)?|metadata)([_. -][^/]*)?$", name))


def _inner_name(name: str) -> str:
    return "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
