"""Readers of the files and replies that data arrives in. Each stores what it reads."""
