"""A place on a map, a cluster and an oddness for every series, all from one graph of neighbours."""
