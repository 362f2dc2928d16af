"""What a cell of text holds, and columns of such cells as numbers."""

import re
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrset.collection import Array
from corrset.errors import CorrsetError

Kind = Literal["gap", "number", "date", "text"]

GAPS = (
    "", "nan", "na", "n/a", "#n/a", "null", "none", "?", "-", "--", "—", ".", "nat",
    "unavailable", "unknown", "undefined", "no data", "missing", "inf", "-inf", "#value!",
    "#div/0!", "#ref!", "#num!", "#name?", "#null!",
)  # fmt: skip
SWITCHES = {"on": "1", "true": "1", "off": "0", "false": "0"}
# These patterns are run by both Python and Arrow.
NUMBER = (
    r"^(?P<sign>[-+(]?)[$€£¥]? ?(?P<late_sign>-?)"
    r"(?P<digits>\d{1,3}(?:[,.'’ ]\d{2,3})*[,.'’ ]\d{3}(?:[.,]\d*)?|\d+(?:[.,]\d*)?|[.,]\d+)"
    r"(?P<exponent>(?:[eEdD][-+]?\d+)?) ?(?P<unit>(?:[^\d\s.,:;+/)<>=_-][^\s\d,;)]{0,9}[23]?)?)\)?$"
)
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)^(?:(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}年\d+月\d+日)(?:[ T_]|, |/\d{4}-|$)"
    r"|\d{8}[T _]\d\d|(?:19|20)\d\d(?:[-/]\d\d|[- ]?(?:Q[1-4]|[MW]\d\d))$|Q[1-4][- ]\d{4}$"
    r"|\d+ days? \d\d:|\d{1,2}/\d{4}$|\d+:\d\d"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d{{1,4}}[a-z]{{0,2}}[-/. ]+)?{MONTH}[-/., ]+\d)"
)
# A lone mark before three digits, as in 1,234, may be either a decimal mark or a thousands mark.
PROVES_POINT = r"^(?:0?|\d{4,})\.\d+$|\.(?:\d{0,2}|\d{4,})$|,.*[,.]"
PROVES_COMMA = r"^(?:0?|\d{4,}),\d+$|,(?:\d{0,2}|\d{4,})$|\..*[.,]"
PREFIXES = {"": 1.0, "n": 1e-9, "μ": 1e-6, "m": 1e-3, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
PREFIXES |= {"T": 1e12, "Ki": 2.0**10, "Mi": 2.0**20, "Gi": 2.0**30, "Ti": 2.0**40}
MULTIPLES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "B": 1e9, "Bil": 1e9}
CELLS_SAMPLED = 60
LONGEST_CELL = 60

_is_number, _is_date = re.compile(NUMBER).match, re.compile(DATE).match


@lru_cache(maxsize=4096)
def kind_of_cell(cell: str) -> Kind:
    lower = cell.lower()
    if lower in GAPS:
        return "gap"
    if len(cell) > LONGEST_CELL:
        return "text"
    if _is_date(cell):
        return "date"
    plain = cell.lstrip("<>−").removesuffix("-")
    return "number" if _is_number(plain) or lower in SWITCHES else "text"


def kind_of_column(column: pd.Series) -> Kind:
    """What most of a column's different cells hold."""
    if column.dtype.kind in "biuf":
        return "number"
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return "date"
    filled = column.dropna()
    # A sample may hold nothing but words for "no reading"; only then is every cell looked at.
    for step in (len(filled) // CELLS_SAMPLED + 1, 1):
        distinct = filled.iloc[::step].unique()[:CELLS_SAMPLED].tolist()
        kinds = [kind_of_cell(cell) for cell in {str(cell).strip() for cell in distinct}]
        choices: tuple[Kind, ...] = ("date", "number", "text")
        if (most := max(choices, key=kinds.count)) in kinds:
            return most
    return "gap"


def texts(column: pd.Series) -> pa.ChunkedArray:
    cells = pa.array(column.astype("str"), pa.large_string())
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def labels(column: pd.Series) -> pd.Series:
    """A column as names or classes: text, with whole numbers written without a point."""
    if column.dtype.kind == "f" and (column.dropna() % 1 == 0).all() and column.abs().max() < 2**53:
        column = column.astype("Int64")
    elif column.dtype == object:
        column = column.map(lambda x: x.decode(errors="replace") if isinstance(x, bytes) else x)
    return column.astype("str")


def decimal_mark(cells: pa.ChunkedArray) -> str | None:
    """The decimal mark that these cells prove, if they prove one."""
    digits = pc.struct_field(pc.extract_regex(cells, NUMBER), "digits")
    points, commas = (pc.sum(proof).as_py() or 0 for proof in _proofs(digits))
    return None if points == commas else "point" if points > commas else "comma"


def numbers(column: pd.Series, decimal: str | None) -> tuple[Array, int]:
    """A column as float64, and the count of its cells that held something else and became NaN.

    `decimal` settles cells such as 1,234 when nothing else in the column does.
    """
    if column.dtype.kind in "biuf":
        return column.to_numpy(np.float64, na_value=np.nan), 0
    cells = texts(column)
    plain = cells
    if decimal == "comma":
        plain = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
    try:
        return plain.cast(pa.float64()).to_numpy(), 0
    except pa.ArrowInvalid:
        encoded = cells.combine_chunks().dictionary_encode()
        distinct = _spelled_numbers(encoded.dictionary, decimal, str(column.name))
        values = np.append(distinct, np.nan)[encoded.indices.fill_null(-1).to_numpy()]
        return values, int(np.isnan(values).sum()) - cells.null_count


def _spelled_numbers(cells: pa.Array, decimal: str | None, name: str) -> Array:
    """Numbers with units, currency signs, thousands marks or a decimal comma."""
    cells = pc.utf8_trim_whitespace(pc.utf8_normalize(cells, "NFKC"))
    cells = pc.replace_substring_regex(cells, r"^−(.*)$|^(.*\d)-$", r"-\1\2")
    switches = pc.index_in(pc.utf8_lower(cells), pa.array(list(SWITCHES), cells.type))
    cells = pc.coalesce(pa.array(list(SWITCHES.values()), cells.type).take(switches), cells)
    sign, late_sign, digits, exponent, unit = pc.extract_regex(cells, NUMBER).flatten()

    point, comma = _proofs(digits)
    unsure = pc.and_not(pc.match_substring_regex(digits, "[.,]"), pc.or_(point, comma))
    mark = decimal_mark(cells) or decimal
    doubtful = cells.filter(pc.and_(unsure, pc.match_substring(digits, ",")))
    if mark is None and len(doubtful):
        raise CorrsetError(
            f"in column {name!r}, the comma in {doubtful[0].as_py()!r} may be a decimal mark or a "
            "thousands mark. Say which with --decimal comma or --decimal point."
        )
    digits = pc.if_else(
        pc.or_(comma, unsure) if mark == "comma" else comma,
        pc.replace_substring(pc.replace_substring_regex(digits, "[.'’ ]", ""), ",", "."),
        pc.replace_substring_regex(digits, "[,'’ ]", ""),
    )
    written = digits.to_pandas() + pc.replace_substring_regex(exponent, "[dD]", "e").to_pandas()
    values = written.where(written.str.count(r"\.") < 2).astype(np.float64).to_numpy()
    negative = sign.to_pandas().isin(["-", "("]) | (late_sign.to_pandas() == "-")
    return np.asarray(np.where(negative, -values, values) * _scales(unit.to_pandas(), name))


def _proofs(digits: pa.Array) -> tuple[pa.Array, ...]:
    """Which cells prove a decimal point, and which a decimal comma."""
    return tuple(pc.match_substring_regex(digits, proof) for proof in (PROVES_POINT, PROVES_COMMA))


def _scales(units: pd.Series, name: str) -> Array:
    """Factors that bring cells such as 900 ms and 1.2 s, or 900 and 1.2 K, to one unit."""
    found = sorted(units.dropna().unique(), key=len)
    written = [unit for unit in found if unit]
    if len(found) > 1 and set(found) <= set(MULTIPLES):
        return np.asarray(units.map(MULTIPLES), np.float64)
    if len(written) < 2:
        return np.ones(len(units))
    for base in (written[0], written[0][1:]):
        if base and all(u.endswith(base) and u.removesuffix(base) in PREFIXES for u in found):
            return np.asarray(units.str.removesuffix(base).map(PREFIXES), np.float64)
    raise CorrsetError(
        f"column {name!r} mixes the units {written[0]!r} and {written[1]!r}. "
        "Export it in one unit, or choose other columns with --value."
    )
