"""Measurements, each beside a peer or with an interval. Run one with `python -m benchmarks.NAME`."""
