"""Tournaments. A `Tournament` says what is due and keeps what was played; `playing` is one way to get it played."""

from kibitz.arena.legs import Leg, Result
from kibitz.arena.plan import Plan
from kibitz.arena.standings import Standings
from kibitz.arena.tournament import Tournament

__all__ = ["Leg", "Plan", "Result", "Standings", "Tournament"]
