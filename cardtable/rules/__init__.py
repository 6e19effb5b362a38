"""Cards, bit sets, and what every game's rules, events and views have in common."""
