"""Each game's side of the live table, the adviser and OpenSpiel, and its starter bot."""
