"""From a due time to its outcome."""
