"""corrset timed beside its alternatives, one module a suite. Run `python -m benchmarks`."""
