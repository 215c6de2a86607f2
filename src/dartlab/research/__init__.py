"""One question's journey: capsule, turn, result."""
