"""Which column of a Table plays which role. Nothing here changes the data."""
