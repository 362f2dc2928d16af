"""Rule out, from short sketches, the pairs that cannot matter, and keep the rest as a graph."""
