"""One state machine per agent protocol. None does I/O."""
