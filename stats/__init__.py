"""Statistics, inference, fitting, tuning and review, from event tables. All of it is internal: use `kibitz`."""
