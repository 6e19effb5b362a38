"""The HTML report. Nothing here computes a statistic. All of it is internal: use `kibitz.report`."""
