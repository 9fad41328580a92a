"""Telling a reminder's text from its time, where one sentence holds both."""
