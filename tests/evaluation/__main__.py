import click

from tests.evaluation.cases import CASES
from tests.evaluation.harness import fresh_world, hold
from tests.evaluation.judge import Judge
from tickler.app.models import configured_model
from tickler.hosts.environment import local_settings
from tickler.settings import SettingsError


@click.command()
@click.option("--only", metavar="WORDS", default="", help="Only conversations that hold these.")
@click.option("--judge", "judge_name", metavar="MODEL", help="Marks the replies (TICKLER_MODEL).")
def main(only, judge_name):
    """Report how often the configured model stores the right thing, and says the right thing.

    This spends real money. Nothing but the model is contacted, and your own data is not touched.
    """
    cases = [case for case in CASES if only.lower() in " ".join(case.says).lower()]
    if not cases:
        raise click.ClickException(f"No conversation holds {only!r}.")
    settings = working_settings()
    judge = Judge(configured_model(settings, judge_name or settings.tickler_model))
    if not judge.tells_true_from_false():
        raise click.ClickException("The judge cannot tell a true reply from a false. Try --judge.")
    marks, dollars = [], 0
    for case in cases:
        with fresh_world(**model_settings(settings)) as world:
            result = hold(case, world)
        reply_fault = judge.fault(result.evidence)
        marks.append((not result.faults, not reply_fault))
        dollars += result.dollars
        click.echo(f"{'pass' if all(marks[-1]) else 'FAIL'}  {' / '.join(case.says)}")
        if not all(marks[-1]):
            for line in filter(None, (*result.faults, reply_fault, f"replies: {result.replies}")):
                click.echo(f"        {line}")
    click.echo(f"\n{settings.tickler_model}, for about ${dollars + judge.dollars:.2f}:")
    states, replies = zip(*marks, strict=True)
    for name, passes in [("stored state", states), ("reply", replies), ("both", map(all, marks))]:
        right = sum(passes)
        click.echo(f"  {name} right in {right} of {len(cases)} ({right / len(cases):.0%})")


def working_settings():
    """The operator's settings, once the model has answered."""
    try:
        settings = local_settings()
    except SettingsError as error:
        raise click.ClickException(str(error)) from None
    if not settings.anthropic_api_key:
        raise click.ClickException("Set ANTHROPIC_API_KEY: the evaluation needs a real model.")
    for error in configured_model(settings, settings.tickler_model).check():
        raise click.ClickException(f"{settings.tickler_model}: {error.reason}. {error.remedy}")
    return settings


def model_settings(settings):
    """Those of the model, and no others."""
    return {
        "ANTHROPIC_API_KEY": settings.anthropic_api_key,
        "ANTHROPIC_BASE_URL": settings.anthropic_base_url or "",
        "ANTHROPIC_WORKSPACE_ID": settings.anthropic_workspace_id or "",
        "TICKLER_MODEL": settings.tickler_model,
        "TICKLER_FAST_MODEL": settings.tickler_fast_model,
    }


if __name__ == "__main__":
    main()
