"""Accepting a message and answering it."""
