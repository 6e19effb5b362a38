"""The event store, which keeps logs that have been parsed."""
