"""Open files as one Collection."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.readers.memory import as_collection


def read(source: Any, *, catalog: Any = None, **options: Any) -> Collection:
    """Read a file of series."""
    path = Path(source[0] if isinstance(source, list | tuple) else source)
    if path.suffix == ".npy":
        found = as_collection(np.load(path, mmap_mode="r"))
    elif path.suffix == ".npz":
        with np.load(path) as arrays:
            found = as_collection(arrays["X"])
            if "id" in arrays:
                found = replace(found, ids=pd.Index(arrays["id"]))
            if "y" in arrays:
                found = replace(found, metadata=pd.DataFrame({"class": arrays["y"].astype(str)}))
    else:
        table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
        found = as_collection(table, **options)
    if catalog is not None:
        facts = pd.read_csv(catalog, dtype={"id": str}).set_index("id").reindex(found.ids)
        found = replace(found, metadata=facts.reset_index(drop=True))
    return replace(found, name=path.name)
