"""The chat tools that keep a person's settings and notes."""

from tickler.actions import profile, quiet, travel
from tickler.actions.context import ActionContext, Receipt
from tickler.agent.tool import Tool
from tickler.assistant.staging import Staging
from tickler.domain.user import Units
from tickler.refusal import Refusal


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
    ) -> str:
        """Change the person's settings. Give only what changes.

        timezone: a city, abbreviation or IANA name, as they said it. Their jobs move with them.
        timezone_until: for a trip, when they go back, such as "Sunday".
        place: their town, for weather and public holidays.
        quiet_hours: such as "10pm to 6am", or "off".
        prefix: what opens their scheduled messages: some text, "" for nothing, or "default".
        """

        def change(ctx: ActionContext) -> Receipt:
            if timezone_until is not None and timezone is None:
                raise Refusal("A trip needs the place that it is to, as well as its end.")
            receipts = []
            if name is not None:
                receipts.append(profile.set_name(ctx, name))
            if timezone is not None:
                receipts.append(travel.set_zone(ctx, timezone, timezone_until))
            if place is not None:
                receipts.append(profile.set_place(ctx, place))
            if units is not None:
                receipts.append(profile.set_units(ctx, units))
            if quiet_hours is not None:
                hours = None if quiet_hours.lower() == "off" else quiet_hours
                receipts.append(quiet.set_quiet_hours(ctx, hours))
            if prefix is not None:
                receipts.append(profile.set_prefix(ctx, None if prefix == "default" else prefix))
            if not receipts:
                raise Refusal("No setting was given.")
            return Receipt("\n".join(receipt.text for receipt in receipts))

        return self._staging.stage("settings", change)

    def remember_note(self, note: str) -> str:
        """Keep a lasting fact that they asked you to remember, such as "I cycle to work"."""
        return self._staging.stage("remember", lambda ctx: profile.remember(ctx, note))

    def forget_note(self, words: str | None = None) -> str:
        """Forget the note that holds these exact words; with none, every note."""
        return self._staging.stage("forget", lambda ctx: profile.forget(ctx, words))

    def delete_user_data(self) -> str:
        """Start deleting everything of theirs. They are asked to confirm, and code reads their
        answer: nothing is deleted by this call."""
        return self._staging.stage("erase", profile.ask_to_erase)
