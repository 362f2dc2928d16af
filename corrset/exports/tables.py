"""CSV that a spreadsheet shows as it is written."""

import csv
import re

import pandas as pd

# A spreadsheet runs a cell that starts like this, also behind white space.
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
PLAIN_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def csv_text(frame: pd.DataFrame) -> str:
    """`frame` as CSV, with an apostrophe before any text that would run as a formula."""
    safe = frame.apply(lambda column: column if column.dtype.kind in "fiub" else column.map(_inert))
    # Quotes keep a name whole where the spreadsheet splits at semicolons or tabs.
    return str(safe.rename(columns=_inert).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC))


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Where semicolons separate, a quote in the middle of a line is no protection.
    parts = re.split(r"(?<=[;\t])", cell)
    return "".join(
        f"'{part}" if FORMULA.match(part) and not PLAIN_NUMBER.fullmatch(part) else part
        for part in parts
    )
