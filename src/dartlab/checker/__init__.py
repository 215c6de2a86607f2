"""Reads figures out of prose and judges them. Pure."""
