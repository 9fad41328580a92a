"""The lanes, which keep slow work from delaying quick work."""

from enum import StrEnum


class Lane(StrEnum):
    """A queue with its own workers: one each for conversations, reminders and slow tasks."""

    INBOX = "inbox"
    WORK = "work"
    TASKS = "tasks"
