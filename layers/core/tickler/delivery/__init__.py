"""The outbox, for replies and runs alike."""
