"""Poker rooms' hand histories. A room is a table of its sentences, and one reader serves them all."""
