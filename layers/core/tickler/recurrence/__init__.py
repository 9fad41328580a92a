"""Stored schedules, their occurrences, time zones, and times in words. Nothing reads a clock."""
