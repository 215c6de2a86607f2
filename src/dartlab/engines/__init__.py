"""Pure calculations over facts."""
