"""Lazy wiring. Each part is made, and its modules imported, when it is first used."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from tickler.clock import Clock
from tickler.settings import Settings
from tickler.storage.people import owner_of
from tickler.storage.queue import Queue
from tickler.storage.store import Store
from tickler.storage.table import Table

if TYPE_CHECKING:
    from tickler.actions.runner import ActionRunner
    from tickler.app.installation import ConfiguredInstallation
    from tickler.assistant.assistant import Assistant
    from tickler.channels.channel import Channel
    from tickler.channels.events import Event
    from tickler.chat.inbox import Inbox
    from tickler.chat.reception import Reception
    from tickler.delivery.outbox import Outbox
    from tickler.domain.address import Address
    from tickler.engine.calendars import Calendars
    from tickler.engine.dispatcher import Dispatcher
    from tickler.engine.runs import Runs
    from tickler.engine.tasks import Tasks
    from tickler.engine.worker import Worker
    from tickler.integrations.sources import Sources
    from tickler.storage.ledger import Ledger
    from tickler.web.pages import Pages
    from tickler.web.site import Site


def print_message(text: str) -> None:
    print(f"{text}\n", end="", flush=True)


class App:
    def __init__(
        self,
        settings: Settings,
        table: Table,
        queue: Queue,
        clock: Clock,
        *,
        horizon: timedelta,
        console: Callable[[str], None] = print_message,
    ) -> None:
        """`horizon` is how far ahead a tick looks, and `console` shows a console message."""
        self.settings = settings
        self.clock = clock
        self.store = Store(table, queue, clock, horizon)
        self._console = console

    def accept(self, event: "Event") -> bool:
        """Store what a channel has verified. False if it is from someone who is not allowed."""
        from tickler.channels.events import StatusReport

        if isinstance(event, StatusReport):
            self.outbox.report(event)
            return True
        return self.reception.accept(event)

    def owner_of(self, person: "Address") -> str:
        """The id that the person's records are under."""
        return owner_of(self.store.begin(), person)

    def site(
        self,
        *,
        tick: Callable[[], int],
        trouble: Callable[[], str | None] = lambda: None,
        accept: "Callable[[Event], object] | None" = None,
    ) -> "Site":
        from tickler.web.site import Site

        hooks = (channel.webhooks() for channel in self.channels.values())
        return Site(
            webhooks={path: handler for each in hooks for path, handler in each.items()},
            accept=accept or self.accept,
            pages=lambda environ: self._pages.answer(environ),
            tick=tick,
            trouble=trouble,
            cron_token=self.settings.tickler_cron_token,
            public_url=self.settings.tickler_public_url,
            clock=self.clock,
        )

    def serving_at(self, interface: str, port: int) -> AbstractContextManager[None]:
        """While this is entered, links lead to that address if there is no public one."""
        from tickler.app.local_site import announced

        return announced(self.store, interface, port)

    @cached_property
    def channels(self) -> "Mapping[str, Channel]":
        from tickler.app.channels import configured_channels

        channels = configured_channels(self.settings, self.clock, self._console)
        return {channel.name: channel for channel in channels}

    @cached_property
    def sources(self) -> "Sources":
        from tickler.app.sources import configured_sources

        return configured_sources(self.settings, self.channels)

    @cached_property
    def installation(self) -> "ConfiguredInstallation":
        from tickler.app.installation import ConfiguredInstallation

        return ConfiguredInstallation(
            self.settings, lambda: self.channels, lambda: self.sources, self.clock
        )

    @cached_property
    def reception(self) -> "Reception":
        from tickler.app.installation import allowed_senders
        from tickler.chat.reception import Reception

        allowed, by_code = allowed_senders(self.settings), self.settings.tickler_admit_contacts
        return Reception(self.store, allowed, self.installation.newcomer, admits_contacts=by_code)

    @cached_property
    def runner(self) -> "ActionRunner":
        from tickler.actions.runner import ActionRunner

        return ActionRunner(self.store, self.installation, by_operator=True)

    @cached_property
    def outbox(self) -> "Outbox":
        from tickler.delivery.outbox import Outbox

        return Outbox(self.store, self.channels, self.settings.tickler_send_rates)

    @cached_property
    def ledger(self) -> "Ledger":
        from tickler.storage.ledger import Ledger

        caps = self.settings.tickler_user_daily_cap, self.settings.tickler_daily_cap
        return Ledger(self.store.table, self.clock, *caps)

    @cached_property
    def assistant(self) -> "Assistant | None":
        settings = self.settings
        if not settings.anthropic_api_key:
            return None
        from tickler.app.models import configured_model
        from tickler.assistant.assistant import Assistant

        return Assistant(
            model=configured_model(settings, settings.tickler_model),
            fast_model=configured_model(settings, settings.tickler_fast_model),
            sources=self.sources,
            web_search=settings.tickler_web_search,
            ledger=self.ledger,
            clock=self.clock,
        )

    @cached_property
    def inbox(self) -> "Inbox":
        from tickler.chat.inbox import Inbox

        return Inbox(self.store, self.installation, self.outbox, lambda: self.assistant)

    @cached_property
    def dispatcher(self) -> "Dispatcher":
        from tickler.engine.dispatcher import Dispatcher

        return Dispatcher(self.store, parallel=self.settings.tickler_table is not None)

    @cached_property
    def worker(self) -> "Worker":
        from tickler.engine.worker import Worker

        return Worker(
            self.store,
            self.installation,
            self.outbox,
            self._runs,
            lambda: self.inbox,
            lambda: self._tasks,
            lambda: self._calendars,
        )

    @cached_property
    def _calendars(self) -> "Calendars":
        from tickler.engine.calendars import Calendars

        return Calendars(self.store, self.sources)

    @cached_property
    def _pages(self) -> "Pages":
        from tickler.actions.runner import ActionRunner
        from tickler.web.pages import Pages

        runner = ActionRunner(self.store, self.installation, by_operator=False)
        return Pages(runner, self.ledger, self.sources)

    @cached_property
    def _runs(self) -> "Runs":
        from tickler.engine.runs import Runs

        return Runs(self.outbox)

    @cached_property
    def _tasks(self) -> "Tasks":
        from tickler.engine.tasks import Tasks

        return Tasks(self.store, self.installation, self._runs, self.outbox, self.assistant)
