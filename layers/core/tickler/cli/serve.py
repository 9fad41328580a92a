"""`tickler serve` and `tickler dispatch`."""

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import click

from tickler.channels.channel import Listener, WebhookRegistrar
from tickler.channels.events import Event, Received
from tickler.cli.opening import checked_settings, open_app
from tickler.clock import SystemClock
from tickler.hosts.local import LocalHost
from tickler.hosts.stores import finish_work, keep_time
from tickler.logs import log

_HTTP_THREADS = 8


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True)
@click.option("--host", "interface", default="127.0.0.1", show_default=True)
def serve(port: int, interface: str) -> None:
    """Run the webhooks, the scheduler and the workers in one process."""
    from waitress.server import create_server

    from tickler.web.site import MAX_BODY_BYTES

    settings = checked_settings("INFO")
    host = LocalHost(settings, SystemClock())
    app = host.app

    def accept(event: Event) -> None:
        # The log may not hold a whole address, but a new operator needs to learn their own.
        if not app.accept(event) and isinstance(event, Received) and sys.stderr.isatty():
            click.echo(
                f"Turned away {event.sender}. `tickler users invite` lets them in.", err=True
            )

    try:
        server = create_server(
            app.site(tick=host.tick, trouble=host.trouble, accept=accept),
            host=interface,
            port=port,
            threads=_HTTP_THREADS,
            ident="tickler",
            # Up to here the app gives its own answer. Beyond it, the body is not even taken in.
            max_request_body_size=64 * MAX_BODY_BYTES,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot listen on {interface}:{port}: {error}") from None

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    bound = int(getattr(server, "effective_port", port))
    with suppress(KeyboardInterrupt), app.serving_at(interface, bound), host:
        _start_receiving(host, accept)
        log.info(
            "serving", extra={"url": f"http://{interface}:{bound}", "channels": list(app.channels)}
        )
        server.run()
    log.info("stopped")


@click.command()
def dispatch() -> None:
    """Run one tick. Without SQS queues, do all that is due by now."""
    app = open_app("INFO")
    keep_time(app)
    app.dispatcher.tick()
    finish_work(app)


def _start_receiving(host: LocalHost, accept: Callable[[Event], None]) -> None:
    for channel in host.app.channels.values():
        if isinstance(channel, WebhookRegistrar) and host.app.settings.tickler_public_url:
            finding = channel.register_webhook()
            if not finding.ok:
                fields = {"provider": channel.name, "reason": finding.text}
                log.error("credential_error", extra=fields)
        if isinstance(channel, Listener):
            arguments = (accept, host.stopping)
            threading.Thread(target=channel.listen, args=arguments, daemon=True).start()
