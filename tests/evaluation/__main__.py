import click

from tests.evaluation.cases import CASES
from tests.evaluation.harness import fresh_world, hold
from tickler.app.models import configured_model
from tickler.hosts.environment import local_settings
from tickler.settings import SettingsError


@click.command()
@click.option("--only", metavar="WORDS", default="", help="Only conversations that hold these.")
def main(only):
    """Report the share of conversations that the configured model ends in the right state.

    This spends real money. Nothing but the model is contacted, and your own data is not touched.
    """
    cases = [case for case in CASES if only.lower() in " ".join(case.says).lower()]
    if not cases:
        raise click.ClickException(f"No conversation holds {only!r}.")
    settings = model_settings()
    results = []
    for case in cases:
        with fresh_world(**settings) as world:
            results.append(result := hold(case, world))
        click.echo(f"{'FAIL' if result.faults else 'pass'}  {' / '.join(case.says)}")
        if result.faults:
            for line in (*result.faults, f"replies: {result.replies}"):
                click.echo(f"        {line}")
    passed = sum(not result.faults for result in results)
    dollars = sum(result.dollars for result in results)
    click.echo(
        f"\n{settings['TICKLER_MODEL']}: {passed} of {len(cases)} ({passed / len(cases):.0%}) "
        f"ended in the right stored state, for about ${dollars:.2f}."
    )


def model_settings():
    """The operator's settings of the model, and no others, once the model has answered."""
    try:
        settings = local_settings()
    except SettingsError as error:
        raise click.ClickException(str(error)) from None
    key, address = settings.anthropic_api_key, settings.anthropic_base_url
    if not key:
        raise click.ClickException("Set ANTHROPIC_API_KEY: the evaluation needs a real model.")
    for error in configured_model(settings, settings.tickler_model).check():
        raise click.ClickException(f"{settings.tickler_model}: {error.reason}. {error.remedy}")
    return {
        "ANTHROPIC_API_KEY": key,
        "ANTHROPIC_BASE_URL": address or "",
        "ANTHROPIC_WORKSPACE_ID": settings.anthropic_workspace_id or "",
        "TICKLER_MODEL": settings.tickler_model,
        "TICKLER_FAST_MODEL": settings.tickler_fast_model,
    }


if __name__ == "__main__":
    main()
