"""Text to tokens to clauses. Nothing here knows the date, or whether a clause makes sense."""
