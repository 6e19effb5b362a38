"""Tournaments. A `Tournament` says what is due and keeps what was played; `playing` is one way to get it played."""

from kibitz.arena.plan import Plan
from kibitz.arena.standings import Standings
from kibitz.arena.tournament import Tournament
from kibitz.arena.work_units import Result, WorkUnit

__all__ = ["Plan", "Result", "Standings", "Tournament", "WorkUnit"]
