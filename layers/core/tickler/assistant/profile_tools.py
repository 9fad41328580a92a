"""The chat tools that keep a person's settings and notes."""

from tickler.agent.tool import Tool, ToolError
from tickler.assistant.staging import Staging
from tickler.domain import intents
from tickler.domain.intents import Intent
from tickler.domain.user import Units


class ProfileTools:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging

    def all(self) -> list[Tool]:
        methods = (
            self.set_user_config,
            self.remember_note,
            self.forget_note,
            self.delete_user_data,
        )
        return [Tool.of(method) for method in methods]

    def set_user_config(
        self,
        name: str | None = None,
        timezone: str | None = None,
        timezone_until: str | None = None,
        place: str | None = None,
        units: Units | None = None,
        quiet_hours: str | None = None,
        prefix: str | None = None,
        timezone_from: str | None = None,
    ) -> str:
        """Change the person's settings. Give only what changes.

        timezone: a city, abbreviation or IANA name, as they said it. Their jobs move with them.
        timezone_until: for a trip, when they go back, such as "Sunday".
        timezone_from: for a trip that has not begun, its first day, such as "Wednesday".
        place: their town, for weather and public holidays.
        quiet_hours: such as "10pm to 6am", or "off".
        prefix: what opens their scheduled messages: some text, "" for nothing, or "default".
        """
        if (timezone_until or timezone_from) and timezone is None:
            raise ToolError("A trip needs the place that it is to, as well as its end.")
        steps: list[Intent] = []
        if name is not None:
            steps.append(intents.SetName(name))
        if timezone is not None:
            steps.append(intents.SetZone(timezone, timezone_until, start=timezone_from))
        if place is not None:
            steps.append(intents.SetPlace(place))
        if units is not None:
            steps.append(intents.SetUnits(units))
        if quiet_hours is not None:
            is_off = quiet_hours.lower() == "off"
            steps.append(intents.SetQuietHours(None if is_off else quiet_hours))
        if prefix is not None:
            steps.append(intents.SetPrefix(None if prefix == "default" else prefix))
        if not steps:
            raise ToolError("No setting was given.")
        return self._staging.stage("settings", *steps)

    def remember_note(self, note: str) -> str:
        """Keep a lasting fact that they asked you to remember, such as "I cycle to work"."""
        return self._staging.stage("remember", intents.RememberNote(note))

    def forget_note(self, words: str | None = None) -> str:
        """Forget the note that holds these exact words; with none, every note."""
        return self._staging.stage("forget", intents.ForgetNotes(words))

    def delete_user_data(self) -> str:
        """Start deleting everything of theirs. They are asked to confirm, and code reads their
        answer: nothing is deleted by this call."""
        return self._staging.stage("erase", intents.AskToErase())
