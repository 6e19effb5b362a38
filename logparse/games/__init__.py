"""Each game's transcript, its replay through the rules, and its log formats."""
