"""Financial statements: from filed rows to facts."""
