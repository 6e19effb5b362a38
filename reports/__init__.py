"""Knowledge to pages. Nothing here computes a statistic."""
