"""Tickler as real processes, on the real clock."""
