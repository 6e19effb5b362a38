"""The games: their rules, the players, and matches between them."""
