"""What the page calls each option, so that its labels and its error messages agree."""

# Every other option is labelled by its name, in words.
LABELS = {
    "k": "k",
    "theta": "θ",
    "m": "m",
    "absolute": "|ρ|",
    "include": "Pin",
    "catalog": "Catalogue",
    "where": "Filter",
    "between": "Time range",
    "max_lag": "Lag",
    "repeats": "Repeated times",
    "class_column": "Class column",
    "period_column": "Period column",
}


def label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ").capitalize()


def as_field(name: str, value: object) -> str:
    """The page's spelling for `corrset.errors.option`."""
    text = label(name)
    if not text[:1].isupper():
        return text if value is None or value is True else f"{text} = {value}"
    return f"“{text}”" if value is None or value is True else f"“{text}: {value}”"
