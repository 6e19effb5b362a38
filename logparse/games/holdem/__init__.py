"""Hold'em logs: from a transcript, through the rules, to event tables."""
