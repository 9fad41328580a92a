"""Conversations for a real model, judged on state and reply: `python -m tests.evaluation`."""
