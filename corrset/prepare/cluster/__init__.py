"""`corrset prepare --dask`: folding spread over a cluster."""
