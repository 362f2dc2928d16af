"""The periods that a collection's metadata already holds, and the columns that it gains."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.prepare.options import PrepareOptions


class Source:
    """The values of the column `period_source`."""

    CATALOGUE = "catalogue"
    SEARCH = "search"
    NONE_FOUND = "none found"
    CORRECTED = "corrected"


# The columns that say what is known of a star's period.
PERIOD_COLUMNS = ["period", "period_source", "period_confidence"]
# A catalogue may have these columns too. It keeps them, and the measured ones get a prefix.
MEASURED = ["duration", "amplitude", "mean_magnitude", "colour", "readings", "variability"]
PREFIX = "measured_"
# The columns that describe the compared shape, and go stale when another shape is compared.
SHAPE_COLUMNS = ["epoch", "fold_band", "fold_quality"]
ALWAYS_KEPT = ["period", "period_source", "epoch", "fold_quality"]


def has_light_curves(collection: Collection) -> bool:
    """Whether the stars' periods have been looked into, and their readings are still there."""
    return collection.readings is not None and "fold_quality" in collection.metadata


def period_catalog(collection: Collection) -> pd.DataFrame:
    """The stars' periods and other metadata, as a table that `read` takes for a catalogue.

    Parameters
    ----------
    collection : Collection
        Prepared light curves, such as `Index.collection`.

    Returns
    -------
    pandas.DataFrame
        One row a star, with its `id` first.

    Raises
    ------
    CorrsetError
        If the collection has no periods.

    Examples
    --------
    >>> corrset.period_catalog(index.collection).to_csv("periods.csv", index=False)
    """
    if "period" not in collection.metadata:
        raise CorrsetError(f"{collection.name} has no periods; index its light curves first.")
    return collection.metadata.set_axis(collection.ids).reset_index(names="id")


def known_periods(collection: Collection, options: PrepareOptions) -> tuple[Array, Array]:
    """Each star's period in days, or NaN, and its Source. A source of None calls for a search."""
    metadata = collection.metadata
    periods, sources = np.full(len(collection), np.nan), np.full(len(collection), None)
    if "period" in metadata and not options.find_periods:
        given = pd.to_numeric(metadata["period"], errors="coerce").to_numpy(float)
        earlier = np.asarray(metadata.get("period_source", sources), object)
        is_given = (given > 0) & (given < np.inf)
        sources[is_given] = Source.CATALOGUE
        for source in (Source.SEARCH, Source.CORRECTED):
            sources[is_given & (earlier == source)] = source
        sources[~is_given & (earlier == Source.NONE_FOUND)] = Source.NONE_FOUND
        if options.asks_for_periods:
            sources[(sources == Source.SEARCH) | (sources == Source.NONE_FOUND)] = None
        periods = np.where(is_given & sources.astype(bool), given, np.nan)
    if corrected := options.corrected:
        is_corrected = collection.ids.isin(list(corrected))
        periods[is_corrected] = collection.ids[is_corrected].map(corrected)
        sources[is_corrected] = Source.CORRECTED
    return periods, sources


def with_facts(collection: Collection, facts: pd.DataFrame) -> pd.DataFrame:
    """The collection's metadata with the columns of `facts`, less those that are empty."""
    earlier = collection.metadata
    columns = {name: column.array for name, column in earlier.items()}
    for name in dict.fromkeys(["period", *MEASURED, *PERIOD_COLUMNS, *SHAPE_COLUMNS]):
        column = facts[name] if name in facts else pd.Series(np.nan, facts.index)
        stored = stored_name(earlier, name)
        if name == "period_confidence" and name in earlier:
            is_kept = column.isna() & (facts["period_source"] == Source.SEARCH)
            column = column.mask(is_kept, pd.to_numeric(earlier[name], errors="coerce").to_numpy())
        # A prefixed column stays even if it is empty, as it marks the other as the catalogue's.
        if name in ALWAYS_KEPT or stored != name or column.notna().any():
            columns[stored] = column.array
        elif "period_source" in earlier:
            columns.pop(stored, None)
    return pd.DataFrame(columns)


def stored_name(metadata: pd.DataFrame, name: str) -> str:
    """The column of `metadata` that holds, or would hold, a measured fact."""
    is_the_catalogues = name in MEASURED and name in metadata and "period_source" not in metadata
    return PREFIX + name if is_the_catalogues or PREFIX + name in metadata else name
