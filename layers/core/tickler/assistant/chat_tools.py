"""The tools that act for a person in chat. No scheduled run is given any of them."""

from tickler.agent.tool import Tool
from tickler.assistant.contact_tools import ContactTools
from tickler.assistant.job_tools import JobTools
from tickler.assistant.page_tools import PageTools
from tickler.assistant.profile_tools import ProfileTools
from tickler.assistant.quiet_tools import QuietTools
from tickler.assistant.staging import Staging


def chat_tools(staging: Staging) -> list[Tool]:
    return [
        *JobTools(staging).all(),
        *QuietTools(staging).all(),
        *ProfileTools(staging).all(),
        *ContactTools(staging).all(),
        *PageTools(staging).all(),
    ]
