"""Cribbage's side of the review."""
