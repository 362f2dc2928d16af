"""Opening a data set. The page moves to it only once it has been read and prepared."""

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError, DataChangedError
from corrset.prepare.stars.metadata import has_light_curves
from corrset.server.datasets import Dataset
from corrset.server.results import Results
from corrset.server.view import View

from ..asked import Asked
from ..declaring import panel
from ..serving.guard import visitor


@panel("open", None, leads=True, on_request=True)
def open_data(asked: Asked) -> None:
    """The data decides the starting values of the fields that the browser leaves out."""
    results = asked.results
    asked.facts["opening"] = results.dataset.key
    try:
        collection = usable(results)
    finally:
        offered = on_offer(results)
        asked.facts["offered"] = [each.key for each in offered]
    options = [{"label": each.name, "value": each.key} for each in offered if not each.has_failed]
    asked.set("dataset", options=options)
    starting = View.starting_values(collection)
    unstated = {name: starting[name] for name in starting.keys() - asked.view.stated}
    asked.facts |= {
        "opened": asked.view.plain() | unstated | {"data": results.dataset.key},
        "suited": list(starting),
        "dataset": _facts(results.dataset, collection),
    }


def usable(results: Results) -> Collection:
    """The prepared collection or, for sensors that share no grid, the one that a network needs."""
    try:
        collection = _prepared_or_sensors(results)
    except CorrsetError:
        results.workspace.uploads.note_outcome(results.dataset.key, is_readable=False)
        raise
    results.workspace.uploads.note_outcome(results.dataset.key, is_readable=True)
    return collection


def on_offer(results: Results) -> list[Dataset]:
    """What this visitor may list, and another's upload if a link led to it."""
    listed = results.workspace.datasets(visitor())
    linked = all(each.key != results.dataset.key for each in listed)
    return [results.dataset] * linked + listed


def _prepared_or_sensors(results: Results) -> Collection:
    try:
        return results.index().collection
    except DataChangedError:
        raise
    except CorrsetError:
        collection = results.collection()
        is_sensors = collection.readings is not None and collection.time_kind != "days"
        if is_sensors and len(collection) > 1 and not results.dataset.preparing:
            return collection
        raise


def _facts(dataset: Dataset, collection: Collection) -> dict[str, object]:
    """What the layout's `when` can ask about the data, as "dataset.axis" and so on."""
    return {
        "series": len(collection),
        "axis": collection.preparation.axis_kind if isinstance(collection, Prepared) else None,
        "length": 0 if collection.rows is None else collection.rows.shape[1],
        "time": collection.time_kind,
        "readings": collection.readings is not None,
        "metadata": bool(len(collection.metadata.columns)),
        "stars": has_light_curves(collection),
        "simulated": dataset.is_example,
    }
