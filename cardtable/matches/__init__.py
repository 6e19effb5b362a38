"""Matches between bots: mirrored deals, on as many cores as there are."""
