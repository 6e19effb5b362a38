"""Gin's statistics."""
