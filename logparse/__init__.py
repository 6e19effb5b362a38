"""Text to events and back: the grammar toolkit, the log formats, and the event tables."""
