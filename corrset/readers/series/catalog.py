"""Periods, classes and other facts about series, joined by id."""

from dataclasses import replace

import pandas as pd

from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.guess.roles import sample_columns
from corrset.readers.series.untimed import class_labels
from corrset.readers.tables import conventions
from corrset.readers.tables.cells import labels
from corrset.readers.tables.conventions import named
from corrset.readers.tables.table import Table, listed, numbered


def is_catalog(table: Table) -> bool:
    """Whether a table lists series with their periods or classes, rather than holding series."""
    ids = named(table.names, conventions.IDS)
    classes = named(table.names, conventions.CLASSES)
    only_classes = classes and set(table.holding("number")) <= {*ids, *classes}
    return bool(
        ids
        and (only_classes or named(table.names, conventions.PERIODS))
        and not named(table.names, conventions.TIME_WORDS)
        and table.frame[ids[0]].is_unique
        and not sample_columns(table)
    )


def join_catalog(collection: Collection, table: Table) -> Collection:
    """The collection with the catalogue's columns as metadata.

    The catalogue's id column is the one that names the most series.
    """
    candidates = dict.fromkeys([*named(table.names, conventions.IDS), *table.names[:50]])
    spelled = {name: labels(table.frame[name]).str.strip() for name in candidates}
    matches = {name: collection.ids.isin(ids) for name, ids in spelled.items()}
    id_column = max(matches, key=lambda name: matches[name].sum())
    if not matches[id_column].any():
        raise CorrsetError(
            f"no column holds the ids of the series ({listed(list(collection.ids[:6]))}). "
            f"{table.listing}"
        )

    others = [name for name in table.names if name != id_column]
    renamed = dict.fromkeys(named(others, conventions.CLASSES)[:1], "class")
    renamed |= dict.fromkeys(named(others, conventions.PERIODS)[:1], "period")
    if not table.headed and len(others) == 1 and table.kinds[others[0]] == "number":
        renamed = {others[0]: "period"}
    columns = [_fact(table, name, renamed.get(name)) for name in others]
    names = numbered(renamed.get(name, name) for name in others)
    facts = pd.DataFrame(dict(zip(names, columns, strict=True)), index=table.frame.index)
    facts = facts.set_axis(spelled[id_column])
    repeats = facts.index.duplicated()
    repeated = tuple(facts.index[repeats].intersection(collection.ids))
    facts = facts[~repeats].reindex(collection.ids).reset_index(drop=True)

    own = collection.metadata.reset_index(drop=True)
    missing = tuple(collection.ids[~matches[id_column]])
    return replace(
        collection, metadata=facts.combine_first(own)[[*dict.fromkeys([*own, *facts])]]
    ).noting(
        Note("Series not in the catalogue", len(missing), missing),
        Note("Series listed twice in the catalogue, first entry used", len(repeated), repeated),
    )


def _fact(table: Table, name: str, role: str | None) -> pd.Series:
    column = table.frame[name]
    if role == "class":
        return class_labels(column)
    is_code = labels(column.head(1000)).str.fullmatch(r"0\d+|\d{15,}").any()
    if role == "period" or (table.kinds[name] == "number" and not is_code):
        return pd.Series(table.numbers(name))
    return labels(column)
