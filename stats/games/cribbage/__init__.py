"""Cribbage's statistics."""
