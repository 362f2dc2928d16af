"""From a Collection's raw series to rows of one length that can be compared."""
