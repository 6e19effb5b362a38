"""Gin in the report."""
