"""What people and tools both call."""
