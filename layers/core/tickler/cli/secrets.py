"""`tickler secrets`: the SecureStrings that the Lambda functions read."""

import os
import sys

import click

from tickler.app.installation import allowed_senders
from tickler.hosts.environment import saved_settings
from tickler.settings import Settings

_DEFAULT_PATH = "/tickler"


@click.group()
def secrets() -> None:
    """Keep settings in AWS Systems Manager, for a deployed stack."""


@secrets.command("set")
@click.argument("name")
@click.argument("value", required=False)
@click.option("--path", help=f"The default is TICKLER_SECRETS_PATH, else {_DEFAULT_PATH}.")
def set_secret(name: str, value: str | None, path: str | None) -> None:
    """Store the setting NAME. Without VALUE, it is asked for or read from standard input."""
    from tickler.storage.aws_session import aws_session

    name = name.upper()
    if name not in Settings.names():
        raise click.ClickException(f"{name} is not a setting. Give one such as ANTHROPIC_API_KEY.")
    if value is None:
        asked = sys.stdin.isatty()
        value = click.prompt(name, hide_input=True, err=True) if asked else sys.stdin.read()
    if not (value := value.strip()):
        raise click.ClickException(f"The value of {name} is empty.")
    allowed_senders(Settings.read({name: value}))

    configured = Settings.read(os.environ, saved_settings()).tickler_secrets_path
    parameter = f"/{(path or configured or _DEFAULT_PATH).strip('/')}/{name}"
    aws_session().client("ssm").put_parameter(
        Name=parameter, Value=value, Type="SecureString", Overwrite=True
    )
    click.echo(f"Stored {parameter}. The functions pick it up within five minutes.")
