"""The .ts and .arff files of the UCR and UEA archives: a header, then one case a line."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrset import limits
from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.readers.series.untimed import class_labels, from_array
from corrset.readers.tables.table import Table


def read_cases(text: str, file: str) -> Collection | Table:
    """Each channel of each case as a series."""
    header, *data = re.split(r"(?im)^[ \t]*@data[ \t\r]*$", text, maxsplit=1)
    lines = [line.strip() for part in data for line in part.splitlines()]
    lines = [line for line in lines if line and line[0] not in "%#"]
    if not lines:
        raise CorrsetError("there are no cases after @data.")
    attributes = re.findall(r"(?im)^[ \t]*@attribute\s+('[^']*'|\S+)\s+(.*)", header)
    if attributes:
        is_numeric = re.match("(?i)numeric|real|integer", attributes[-1][1])
        labelled = not is_numeric or re.search("(?i)target|class|label", attributes[-1][0])
        separator, between_channels = ",", r"\\n"
    else:
        labelled = re.search(r"(?im)^[ \t]*@(class|target)label\s+true", header)
        separator, between_channels = ":", r"(?<=\)):" if "(" in lines[0] else ":"
    cases = [line.rpartition(separator)[::2] if labelled else (line, "") for line in lines]
    series = pd.DataFrame(
        (case, channel, values, label.strip("'\" "))
        for case, (body, label) in enumerate(cases)
        for channel, values in enumerate(re.split(between_channels, body.strip("'\" ")))
    ).set_axis(["case", "channel", "values", "class"], axis=1)

    ids = series["case"].astype(str)
    facts = {"class": class_labels(series["class"])} if labelled else {}
    if series["channel"].any():
        ids, facts = (
            ids + "/" + series["channel"].astype(str),
            facts | {"channel": series["channel"]},
        )
    if re.search(r"(?im)^[ \t]*@timestamps\s+true", header):
        pairs = series["values"].str.extractall(r"\((?P<time>[^(),]*),(?P<value>[^(),]*)\)")
        named = pd.DataFrame({"id": ids} | facts).drop(columns="channel", errors="ignore")
        return Table.of(named.join(pairs.droplevel(1), how="inner").reset_index(drop=True), file)
    found = from_array(_padded(series["values"]), "rows", ids, pd.DataFrame(facts, series.index))
    what = "channel of a case" if "channel" in facts else "row"
    understood = f"One series a {what}" + (". class: the last field" if labelled else "")
    return replace(found, name=file, understood=understood)


def _padded(lines: pd.Series) -> Array:

    rows = pc.split_pattern(pa.array(lines.tolist(), pa.large_string()), ",")
    lengths = np.diff(rows.offsets)
    limits.PADDING.check(lengths.max() * len(lengths) - lengths.sum(), "the cases")
    cells = pc.replace_substring(pc.ascii_trim_whitespace(rows.flatten()), "?", "nan")
    padded = np.full((len(lengths), lengths.max()), np.nan)
    padded[np.arange(lengths.max()) < lengths[:, None]] = cells.cast(pa.float64())
    return padded
