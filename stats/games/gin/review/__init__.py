"""Gin's side of the review."""
