"""The chat tools that send a person a private link. The model never sees the link."""

import re

from tickler.agent.tool import Tool, ToolError
from tickler.assistant.staging import Staging
from tickler.domain import intents

_ACTIVE = re.compile(r"<(?:script|link|i?frame)", re.IGNORECASE)
_PLAIN_ONLY = (
    "Outside text has been read, so this page can be only HTML and CSS, with no script, link or "
    "frame element. Write it again without them."
)


class PageTools:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging

    def all(self) -> list[Tool]:
        return [Tool.of(self.send_week_link), Tool.of(self.generate_ui)]

    def send_week_link(self, connections: bool = False) -> str:
        """Send a private link to the page that shows today, the week, jobs, record and people.

        connections: open it where they connect or disconnect a calendar, Google or GitHub.
        """
        return self._staging.stage("link", intents.SendWeekLink(connections))

    def generate_ui(self, title: str, html: str) -> str:
        """Make a small web page, such as a checklist or a calculator, and send them a link to it.

        html: one self-contained document for a phone, in light and dark, of at most 30,000
        characters. Put CSS and JavaScript inline. It runs in a sandbox: requests, outside images
        and fonts, links, forms, dialogs, eval, cookies and localStorage all fail. Checkboxes and
        other fields are kept for you, across reloads and devices. If the page adds or removes
        fields, keep its state yourself: `tickler.save(value)` stores JSON of up to 16 kB, and
        `tickler.state` is that value at the next load, or null. It cannot reach their jobs.
        """
        # A browser's sandbox has gaps, such as WebRTC, that a stranger's script could use.
        exposed = self._staging.vet_instruction(title)
        if exposed and _ACTIVE.search(html):
            raise ToolError(_PLAIN_ONLY)
        return self._staging.stage("page", intents.PublishPage(title, html, scripted=not exposed))
