"""Coaching: what each decision cost, what was luck, and whether the games were fair."""
