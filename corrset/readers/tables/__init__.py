"""A Table, what its cells and times mean, and what its columns are usually called."""
