"""Tables to knowledge: statistics, inference, fitting and tuning."""
