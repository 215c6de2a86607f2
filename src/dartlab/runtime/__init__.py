"""Runs agent CLIs. Knows nothing about finance."""
