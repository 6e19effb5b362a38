"""Means and rates with their intervals, and sequential tests."""
