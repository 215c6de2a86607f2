"""Sources, the store and the facts read from it."""
