"""What each intent means: one action for each, whichever front end it came from."""
