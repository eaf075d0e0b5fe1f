"""Descriptive statistics, hypothesis tests and the fairness verdict."""
