"""What an entrant's bot may use."""

from dataclasses import dataclass

from cardtable.runtime.errors import UsageError


@dataclass(frozen=True)
class Limits:
    """The time, memory and output that a bot in its own process may use."""

    move_seconds: float = 1.0
    start_seconds: float = 30.0
    memory_mb: int = 1024  # resident, over all its processes
    output_kb: int = 256  # for each answer, on standard output and standard error together

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value <= 1e6:
                raise UsageError(f"the limit {name} must be above 0 and at most a million, not {value}")
