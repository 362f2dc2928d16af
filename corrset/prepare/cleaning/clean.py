"""The steps of cleaning that hold for every use of the readings, in their order."""

from corrset.collection import Collection, Readings
from corrset.prepare.cleaning.cleaned import Cleaned
from corrset.prepare.cleaning.codes import without_codes
from corrset.prepare.cleaning.counters import with_counters
from corrset.prepare.cleaning.days import matched_by_date
from corrset.prepare.cleaning.held import with_held_values
from corrset.prepare.cleaning.logarithms import with_logarithms
from corrset.prepare.cleaning.options import CleaningOptions


def clean(
    collection: Collection,
    readings: Readings,
    options: CleaningOptions,
    *,
    logarithms: bool | None = None,
    counters: bool = True,
) -> Cleaned:
    """Match daily values by date, drop codes, continue counters and take logarithms.

    `readings` are the collection's, in one band. `logarithms` is guessed unless given, and
    `counters=False` takes no series for a counter. Spikes and jumps stay, since some callers look
    for them; `outliers` takes them out.
    """
    is_price = collection.quantity == "price"
    cleaned = matched_by_date(Cleaned.of(collection.ids, readings), collection, options.match_by)
    cleaned = without_codes(cleaned, options, is_price=is_price)
    if counters and not logarithms and collection.quantity == "value":
        cleaned = with_counters(cleaned, keep_resets=options.keep_outliers)
    cleaned = with_held_values(cleaned, options.fill)
    if logarithms is False or (logarithms is None and collection.quantity == "magnitude"):
        return cleaned
    return with_logarithms(cleaned, is_price=is_price, asked=bool(logarithms))
