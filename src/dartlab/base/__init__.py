"""Plumbing that every layer shares: the home folder, settings, errors, files and SQLite."""
