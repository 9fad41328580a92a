"""Conversations for a real model, judged by what ends up stored: `python -m tests.evaluation`."""
