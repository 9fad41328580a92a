"""Clauses to a schedule: what they mean for this person, at this moment."""
