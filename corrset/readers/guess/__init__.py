"""Which column of a Table plays which role."""
