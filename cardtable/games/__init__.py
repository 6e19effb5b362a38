"""Rules, events and seat views. `registry.GAMES` lists the games."""
