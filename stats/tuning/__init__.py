"""From logs to a parameter file: fit the models, propose a policy, and prove it at the table."""
