"""The .ts and .arff files of the UCR and UEA archives and of Weka: a header, then a case a line."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.readers.build.rows import from_array, padded
from corrset.readers.tables import Table

ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+(.*)"""
BEFORE_COMMENT = re.compile(r"""(?:[^%'"]|'[^']*'|"[^"]*"|['"])*+""")


def read_cases(text: str, file: str) -> Collection | Table:
    header, *data = re.split(r"(?im)^[ \t]*@data[ \t\r]*$", text, maxsplit=1)
    lines = [BEFORE_COMMENT.findall(line)[0].strip() for part in data for line in part.splitlines()]
    if not (lines := [line for line in lines if line and line[0] != "#"]):
        raise CorrsetError("there are no cases after @data.")
    attributes = {name.strip("'\""): kind for name, kind in re.findall(ATTRIBUTE, header)}
    if attributes and not re.search(r"(?im)\srelational\s*$", header):
        return _flat_arff(pd.Series(attributes), lines, file)
    if attributes:
        is_labelled = bool(re.search("(?is)@end.*@attribute", header))
        before_class, between = ",", r"\\n"
    else:
        is_labelled = bool(re.search(r"(?im)^[ \t]*@(class|target)label\s+true", header))
        before_class, between = ":", r"(?<=\)):" if "(" in lines[0] else ":"
    cases = [line.rpartition(before_class)[::2] if is_labelled else (line, "") for line in lines]
    series = pd.DataFrame(
        {"id": str(case), "class": label.strip("'\" "), "channel": channel, "values": values}
        for case, (body, label) in enumerate(cases)
        for channel, values in enumerate(re.split(between, body.strip("'\" ")))
    )
    facts = ["class"] * is_labelled + ["channel"] * bool(series["channel"].any())
    if "channel" in facts:
        series["id"] += "/" + series["channel"].astype(str)
    if re.search(r"(?im)^[ \t]*@timestamps\s+true", header):
        pairs = series["values"].str.extractall(r"\((?P<time>[^(),]*),(?P<value>[^(),]*)\)")
        return Table.of(series[["id", *facts[:is_labelled]]].join(pairs.droplevel(1)), file)
    rows = [np.array([row.replace("?", "nan").split(",")], float) for row in series["values"]]
    metadata = Table.of(series, file).facts({name: name for name in facts})
    return replace(from_array(padded(rows), "rows", series["id"], metadata), name=file)


def _flat_arff(kinds: pd.Series, lines: list[str], file: str) -> Collection | Table:
    """One series a row, unless an attribute of dates makes it an ordinary table."""
    # A sparse row, such as {1 5, 3 a}, leaves out zeros and the first value of a nominal attribute.
    defaults = kinds.str.extract(r"^\{\s*([^,}]*)")[0].fillna("0").tolist()
    limits.PADDING.check(len(kinds) * sum(line[0] == "{" for line in lines), "the sparse rows")
    for place, line in enumerate(lines):
        if line[0] == "{":
            given = dict(re.findall(r"(\d+)\s+('[^']*'|[^,}]+)", line))
            lines[place] = ",".join(given.get(str(n), cell) for n, cell in enumerate(defaults))
    text = io.StringIO("\n".join(lines).replace('"', "'"))
    frame = pd.read_csv(text, header=None, quotechar="'", na_values="?", skipinitialspace=True)
    table = Table.of(frame.set_axis(kinds.index, axis=1), file)
    if kinds.str.match("(?i)date").any():
        return table
    words = list(kinds.index[~kinds.str.match("(?i)numeric|real|integer")])
    nominal = [name for name in words if kinds[name][0] == "{"]
    classes = table.named(["class", "target", "label"])[:1] or nominal[-1:]
    facts = {name: name for name in words} | dict.fromkeys(classes, "class")
    rows = np.ascontiguousarray(table.matrix([name for name in table.names if name not in facts]))
    return replace(from_array(rows, metadata=table.facts(facts)), name=file)
