"""Find a series by a part of its id, or of a name in its catalogue."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.notes import NAMES_SHOWN, first_names

# "RR Lyr", "rr_lyr" and "RRLyr" are one name. A minus may be a declination's sign, so it stays.
IGNORED = (" ", "_")
SAMPLE_CELLS = 1_000


class Names:
    """A collection's ids, and the text columns that name its series, ready to be searched."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        named = (cells for _, cells in collection.metadata.items() if _holds_names(cells))
        columns = [collection.ids.to_series(), *named]
        self._columns = [cells.astype("str").array for cells in columns]
        self._keys = pa.concat_arrays([_keys(pa.array(cells)) for cells in self._columns])
        self.nbytes = self._keys.nbytes

    def matching(self, text: str, count: int) -> pd.DataFrame:
        """The `id` and matching `name` of the first `count` matches, indexed by position.

        Names that start with the text come first, and among those the shortest.
        """
        hits = self._containing(text)
        keys = self._keys.take(hits)
        is_inside = ~pc.starts_with(keys, _key(text)).to_numpy(zero_copy_only=False)
        ranks = is_inside * 2**32 + pc.binary_length(keys).to_numpy()
        # A series can match once in each column.
        best = pd.Series(ranks, hits).nsmallest(count * len(self._columns))
        columns, positions = np.divmod(best.index.to_numpy(), len(self._collection))
        names = [self._columns[c][p] for c, p in zip(columns, positions, strict=True)]
        found = {"id": self._collection.ids[positions], "name": pd.array(names, "str")}
        ordered = pd.DataFrame(found, positions).assign(rank=best.to_numpy())
        ordered = ordered.sort_values(["rank", "id"]).drop(columns="rank")
        return ordered.drop_duplicates("id").head(count)

    def position_of(self, name: str) -> int:
        """The one series that has this id or name, whatever its case and spaces."""
        is_same = pc.equal(self._keys, _key(name))
        same = np.unique(pc.indices_nonzero(is_same).to_numpy() % len(self._collection))
        if len(same) == 1:
            return int(same[0])
        place, ids = self._collection.name, self._collection.ids
        if len(same):
            among = first_names(list(ids[same]))
            raise CorrsetError(f"{place} has several series called {name!r:.60}: {among}.")
        close = list(self.matching(name, NAMES_SHOWN)["name"])
        hint = f"did you mean {first_names(close)}?" if close else f"its ids look like {ids[0]!r}."
        raise CorrsetError(f"{place} has no series called {name!r:.60}; {hint}")

    def _containing(self, text: str) -> Array:
        if not (key := _key(text)):
            return np.empty(0, np.int64)
        hits = pc.indices_nonzero(pc.match_substring(self._keys, key))
        return np.asarray(hits.to_numpy(), np.int64)


def _holds_names(cells: pd.Series) -> bool:
    """Names are text that mostly differs from series to series, unlike classes."""
    known = cells.dropna()
    sample = known.iloc[:: 1 + len(known) // SAMPLE_CELLS]
    return bool(cells.dtype.kind == "O" and sample.nunique() > len(sample) / 2)


def _keys(names: pa.Array) -> pa.Array:
    keys = pc.utf8_lower(names)
    for ignored in IGNORED:
        keys = pc.replace_substring(keys, ignored, "")
    return keys.combine_chunks() if isinstance(keys, pa.ChunkedArray) else keys


def _key(text: str) -> str:
    return str(_keys(pa.array([text.encode(errors="replace").decode()]))[0].as_py())
