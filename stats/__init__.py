"""Tables to knowledge: statistics, inference, fitting and tuning. All of it is internal: use `kibitz`."""
