"""Reading "remind me about this", said in a thread or in reply to a message."""

import re
from dataclasses import replace

from tickler.domain.intents import Ask, CreateJob, Intent, Snooze
from tickler.domain.view import View
from tickler.english.request.reminders import settle

THIS_MESSAGE = "this message"
_POINTER = re.compile(
    r"\b(?:this|that|it|these|those|thread|above|reply|respond|follow up)\b", re.I
)


def about_quoted(view: View, intent: Intent) -> Intent:
    """A request that lacks only its text is about the quoted message. Others are left alone."""
    ask = intent.otherwise if isinstance(intent, Snooze) else intent
    if isinstance(ask, Ask) and ask.blank == "what" and isinstance(ask.partial, CreateJob):
        return settle(view, replace(ask.partial, prompt=THIS_MESSAGE), ask.times)
    return intent


def refers_to_quoted(text: str) -> bool:
    return _POINTER.search(text) is not None
