"""What a visitor may use. docs/limits.md states the same."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    bot_seconds: float = 10  # a move
    person_seconds: float = 300
    away_seconds: float = 60  # more, in all, for a seat whose connection is down
    start_seconds: float = 120  # more, in all, for a bot that has not yet answered its `start`
    company_seconds: float = 30  # how long people wait for each other between hands
    gather_seconds: float = 1800  # for a table to fill
    absent_seconds: float = 600  # how long a tournament puts off the games of an entrant who has dropped
    hello_seconds: float = 10
    message_bytes: int = 4096
    body_bytes: int = 256 * 1024
    messages_a_second: float = 20  # on a socket, besides the answers that were asked for
    requests_a_second: float = 250  # from an address
    burst_seconds: float = 4  # how many seconds' worth of either may come at once
    backlog: int = 500  # messages waiting for one who does not read
    connections: int = 2000
    connections_an_address: int = 250  # for any but this machine's own
    spectators: int = 100  # at a table
    tables: int = 500
    entrants: int = 500  # in a tournament

    @property
    def silent_seconds(self) -> float:
        """How long a ping may go unanswered. A bot with one thread answers none while it starts or thinks."""
        return self.start_seconds + self.bot_seconds + self.away_seconds


class TokenBucket:
    """A token bucket."""

    def __init__(self, rate: float, burst_seconds: float) -> None:
        self._rate, self._most = rate, rate * burst_seconds
        self._left, self._counted = self._most, time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left, self._counted = min(self._left + (now - self._counted) * self._rate, self._most), now
        if self._left < 1:
            return False
        self._left -= 1
        return True
