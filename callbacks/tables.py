"""DataFrames as sortable tables. The grid shows markup as text."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from dash import set_props

MOST_COLUMNS = 30
WIDEST_PIXELS = 200


def fill_table(
    table: str,
    frame: pd.DataFrame,
    keys: Sequence[Sequence[str]],
    chosen: Sequence[str | None],
    columns: Mapping[str, Mapping[str, Any]],
) -> None:
    """Show `frame`. A click on a row selects the ids in its key; `columns` adjusts some by name."""
    frame = frame.iloc[:, :MOST_COLUMNS]
    definitions, cells = [], {"key": [json.dumps(list(key)) for key in keys]}
    for place, (name, values) in enumerate(frame.items()):
        # Fields go by position, because the grid reads a dot in a name as a path.
        definition: dict[str, Any] = {"field": f"c{place}", "headerName": str(name)}
        if values.dtype.kind == "f":
            definition |= {"type": "rightAligned", **digits(".6~g")}
        else:
            # As text, since JavaScript would round a long whole number.
            numeric = values.dtype.kind in "iu" and not (values.abs() > 2**53).any()
            values = values if numeric else values.astype("str")
            longest = max(map(len, map(str, [name, *values])))
            definition["minWidth"] = min(20 + 8 * longest, WIDEST_PIXELS)
        definitions.append(definition | dict(columns.get(str(name), {})))
        cells[f"c{place}"] = values.astype(object).where(values.notna(), None).tolist()
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    wanted = {id_ for id_ in chosen if id_ is not None}
    selected = [text for text, key in zip(cells["key"], keys, strict=True) if set(key) == wanted]
    set_props(
        table, {"columnDefs": definitions, "rowData": rows, "selectedRows": {"ids": selected}}
    )


def digits(pattern: str) -> dict[str, Any]:
    """A column setting that shows numbers in a d3 format, and nothing for missing ones."""
    return {
        "valueFormatter": {
            "function": f"params.value == null ? '' : d3.format('{pattern}')(params.value)"
        }
    }
