"""Every limit on what corrset accepts, in one table."""

from dataclasses import dataclass

from corrset.errors import LimitError

GB = 10**9


@dataclass(frozen=True)
class Limit:
    """The most of something that is accepted."""

    maximum: int
    counts: str

    def check(self, amount: float, place: str) -> None:
        """Refuse `amount` if it is past this limit; `place` says where it was met."""
        if amount > self.maximum:
            raise LimitError(
                f"{place}: {amount:,.0f} is past the limit of {self.maximum:,} {self.counts}."
            )


UPLOAD_BYTES = Limit(4 * GB, "bytes in an upload")
UNPACKED_BYTES = Limit(16 * GB, "bytes unpacked from an archive")
STORED_UPLOAD_BYTES = Limit(16 * GB, "bytes of uploads kept by a server")
UPLOAD_IDLE_HOURS = Limit(12, "hours that an unused upload is kept")
ARCHIVE_FILES = Limit(500_000, "files in an archive")
SERIES = Limit(10_000_000, "series in a data set")
COLUMNS = Limit(1_000_000, "columns in a table")
TEXT_COLUMNS = Limit(20_000, "columns of text, or of numbers with units or decimal commas")
PADDING = Limit(100_000_000, "empty cells that pad a sheet or ragged rows")
FREQUENCIES = Limit(20_000_000, "frequencies in a star's period search")
GRID_LENGTH = Limit(1_000_000, "points in a prepared series")
PREPARED_VALUES = Limit(3_000_000_000, "values in a prepared data set")
SENSORS = Limit(500, "sensors in a precision matrix")
TIMELINE_WINDOWS = Limit(1_000, "windows in a timeline")
SET_SIZE = Limit(5_000, "series in a set (k)")
HASH_COUNT = Limit(64, "hash functions (m)")
LAGGED_WINDOWS = Limit(10_000_000, "series times shifts in a search with bounded lags")
WRAPPED_LENGTH = Limit(100_000, "points in a series that is searched at any lag")
POLYGON_CORNERS = Limit(200, "corners of a polygon in a filter")
SIMILAR = Limit(10_000, "similar series in one query")
GROUPS = Limit(100, "groups in one query")
CHANCE_VALUES = Limit(100_000_000, "values in a data set whose chance level is found")
QUERY_SECONDS = Limit(3_600, "seconds for a query")
WARM_BYTES = Limit(GB // 2, "bytes that an index keeps warm between queries")
WORKSPACE_BYTES = Limit(8 * GB, "bytes of open data sets and indexes in a server")
