"""The errors that are the user's to fix."""


class CorrsetError(ValueError):
    """Bad input. The message gives the place, the finding and the remedy."""


class LimitError(CorrsetError):
    """Input past one of the limits in `corrset.limits`."""
