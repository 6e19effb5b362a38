"""Cribbage in the report."""
