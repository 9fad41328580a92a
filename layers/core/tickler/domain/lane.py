from enum import StrEnum


class Lane(StrEnum):
    """Conversations, reminders and slow tasks each have workers of their own."""

    INBOX = "inbox"
    WORK = "work"
    TASKS = "tasks"
