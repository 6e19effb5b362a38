"""Fitting and scoring the models that predict play."""
