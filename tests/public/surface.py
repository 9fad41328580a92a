"""What is public in this code, found by using it.

A section maps each name to its terms. A name is a path of words, such as `jobs create --kind`.
"""

import inspect
import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import requests
from pydantic import BaseModel

from tests.fakes.anthropic import says
from tests.fakes.aws.stack import read_template
from tests.fakes.google import FakeGoogle
from tests.fakes.outside import outside_of
from tests.fakes.provider import PUBLIC_URL
from tests.web.visitor import link_in, set_up_google, visit
from tests.world import ALICE, BOB
from tests.world.terminal import tickler, tickler_json
from tickler import schedule
from tickler.cli import main
from tickler.settings import Settings

ADDRESSES = (
    *("+14155550130", "sms:+14155550131", "whatsapp:+14155550132"),
    *("slack:T1/U1", "telegram:1001", "console:me"),
)
LOG_EVENTS = ("job_execution_start", "job_execution_success", "job_execution_error")
LOG_FIELDS = (
    *("job_id", "schedule", "timezone", "next_run_at"),
    *("stage", "outcome", "late_ms", "duration_ms"),
)
_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}
_JSON_TYPES |= {list: "array", dict: "object"}


def commands(_world):
    return dict(_command("tickler", main, None))


def json_output(world):
    found = {}

    def run(command, *arguments, case=None):
        result = tickler(world, *command.split(), *arguments, "--json")
        name = f"{command} ({case})" if case else command
        found[name] = {"exits": result.exit_code}
        with suppress(json.JSONDecodeError):
            printed = json.loads(result.stdout)
            found.update(_keys(name, printed))
            return printed

    alice = ("--user", ALICE)
    run("when", "every day at 9am")
    run("when", "whenever", case="refused")
    run("when", "at 9am", "--count", "0", case="wrong usage")
    run("users invite", ALICE, "--name", "Alice")
    run("users set", *alice, "--place", "Boston")
    run("users list")
    with outside_of(world) as outside:
        run("users connect", *alice, "github", outside.github.token)
        run("users connections", *alice)
    made = run("jobs create", *alice, "--schedule", "every hour", "--prompt", "stretch")
    job = ("--id", made["id"])
    world.jump_to("09:00")
    tickler(world, "dispatch")
    world.text("done")
    world.twilio.fail_next(400, 21617)
    run("jobs trigger", *job)
    run("jobs update", *job, "--urgent")
    run("jobs mute", *job, "--until", "Friday")
    run("jobs mute-pattern", "--pattern", "stretch", "--until", "Friday")
    run("jobs list")
    for command in ("show", "runs", "unmute", "pause", "resume"):
        run(f"jobs {command}", *job)
    run("jobs show", "--id", "absent", case="refused")
    world.jump_to("10:02")
    run("status")
    run("usage")
    run("jobs delete", *job)
    world.model.always(says("OK"))
    run("doctor")
    with TemporaryDirectory() as folder:
        run("export", Path(folder, "all.jsonl"))
        run("import", Path(folder, "all.jsonl"))
    return found


def addresses(world):
    return {
        each: {"is": tickler_json(world, "users", "invite", each)["user"]} for each in ADDRESSES
    }


def routes(world):
    world.configure(TICKLER_CRON_TOKEN="s3cret")
    found = {}

    def request(method, path, headers=None, body=b"", case=None):
        answer = world.host.request(method, path, headers, body)
        name = f"{method} {path.partition('?')[0]}" + (f" ({case})" if case else "")
        found[name] = {"answers": answer.status}
        if path in ("/health", "/cron/run") and answer.status == 200:
            found.update(_keys(name, json.loads(answer.text)))

    def webhook(path, headers, body):
        request("POST", path, headers, body)
        request("POST", path, {"Content-Type": headers["Content-Type"]}, body, case="unsigned")
        world.work()

    webhook(*world.twilio.text(ALICE, "help"))
    webhook(*world.twilio.status(world.twilio.sent[-1]))
    webhook(*world.telegram.text(1001, "help"))
    webhook(*world.slack.dm("U1", "remind me in 1 minute to stretch"))
    world.run_until("08:01")
    webhook(*world.slack.press("U1", world.slack.sent[-1], "Done"))
    request("POST", "/cron/run", {"Authorization": "Bearer s3cret"})
    request("POST", "/cron/run", {"Authorization": "Bearer wrong"}, case="wrong token")
    request("GET", "/health")
    with FakeGoogle() as google:
        request("GET", *_return_from_sign_in(world, google))
    request("POST", "/twilio/inbound", {}, b"x" * (256 * 1024 + 1), case="too large")
    world.configure(TICKLER_CRON_TOKEN="")
    request("POST", "/cron/run", {"Authorization": "Bearer s3cret"}, case="no token set")
    return found


def settings(_world):
    return {name: {} for name in Settings.names()}


def tools(world):
    """For someone on Slack who has connected everything."""
    found, person = {}, ("--user", "slack:T1/U1")

    def note(use):
        [first, *_] = world.model.requests
        world.model.requests.clear()
        for tool in first["tools"]:
            found[f"{use} {tool['name']}"] = {}
            found.update(_arguments(f"{use} {tool['name']}", tool.get("input_schema", {})))

    world.model.always(says("Sunny."))
    with outside_of(world) as outside:
        tickler_json(world, "users", "connect", *person, "github", outside.github.token)
        tickler_json(world, "users", "connect", *person, "google", outside.google.refresh_token)
        world.receive(world.slack.dm("U1", "what is the weather like?"))
        note("chat")
        for use, flag, time in [("run", "--kind=task", "09:00"), ("watch", "--watch", "10:00")]:
            job = ("--schedule", f"every day at {time}", "--prompt", "Check the weather", flag)
            tickler_json(world, "jobs", "create", *person, *job)
            world.run_until(time)
            note(use)
    return found


def template(_world):
    declared = read_template()
    parameters = {
        f"Parameters {name}": _terms(
            required="Default" not in each,
            types=[each["Type"]],
            choices=each.get("AllowedValues"),
            least=each.get("MinValue", each.get("MinLength")),
            most=each.get("MaxValue", each.get("MaxLength")),
            pattern=each.get("AllowedPattern"),
        )
        for name, each in declared["Parameters"].items()
    }
    return {"Parameters": {}} | parameters | {f"Outputs {name}": {} for name in declared["Outputs"]}


def log_events(world):
    for person in (ALICE, BOB):
        world.text("remind me every day at 9am to stretch", person)
    world.jump_to("09:00")
    world.twilio.fail_next(400, 21617)
    logged = tickler(world, "dispatch", TICKLER_LOG_LEVEL="INFO").stderr
    found = {}
    for line in (json.loads(each) for each in logged.splitlines() if each.startswith("{")):
        if line["message"] in LOG_EVENTS:
            found.update(_keys(line["message"], {n: line[n] for n in LOG_FIELDS if n in line}))
    return found


def python_names(_world):
    found = {}
    for name in schedule.__all__:
        found.update(_python(name, getattr(schedule, name)))
    return found


SECTIONS = {
    section.__name__: section
    for section in (
        *(commands, json_output, addresses, routes, settings),
        *(tools, template, log_events, python_names),
    )
}


def _return_from_sign_in(world, google):
    """The path that Google sends a browser back to, and that browser's headers."""
    set_up_google(world, google)
    page = visit(world, link_in(world.text("connect")))
    leaving = page.press("Sign in to Google", follow=False).headers
    back = requests.get(leaving["Location"], allow_redirects=False).headers["Location"]
    return back.removeprefix(PUBLIC_URL), {"Cookie": leaving["Set-Cookie"].partition(";")[0]}


def _terms(**terms):
    return {name: term for name, term in terms.items() if term is not None and term is not False}


def _command(name, command, parent):
    context = click.Context(command, parent, **command.context_settings)
    yield name, {}
    position = 0
    for parameter in command.get_params(context):
        kind = parameter.type
        terms = _terms(
            required=parameter.required,
            choices=list(kind.choices) if isinstance(kind, click.Choice) else None,
            least=getattr(kind, "min", None),
            most=getattr(kind, "max", None),
            many=parameter.multiple or parameter.nargs < 0,
        )
        if isinstance(parameter, click.Argument):
            position += 1
            yield f"{name} ARGUMENT{position}", terms
        else:
            for flag in parameter.opts + parameter.secondary_opts:
                yield f"{name} {flag}", terms | {"takes_value": not parameter.is_flag}
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            yield from _command(f"{name} {word}", command.get_command(context, word), context)


def _keys(name, value):
    """Each key at any depth, with the types that it was seen to have."""
    seen = {}

    def walk(path, value):
        types = seen.setdefault(path, set())
        if value is not None:
            types.add(_JSON_TYPES[type(value)])
        if isinstance(value, dict):
            for key, each in value.items():
                walk(f"{path.removesuffix('.')}.{key}", each)
        elif isinstance(value, list):
            for each in value:
                walk(f"{path}[]", each)

    walk(f"{name} .", value)
    return {path: _terms(types=sorted(types) or None) for path, types in seen.items()}


def _arguments(name, schema):
    for argument, described in schema.get("properties", {}).items():
        yield from _argument(
            f"{name} {argument}", described, argument in schema.get("required", ())
        )


def _argument(name, schema, required):
    forms = [
        {"type": "object"} if "$ref" in each else each for each in schema.get("anyOf", [schema])
    ]
    types = {
        kind
        for form in forms
        for kind in (form["type"] if isinstance(form["type"], list) else [form["type"]])
    }
    limits = {keyword: value for form in (schema, *forms) for keyword, value in form.items()}

    def limit(*keywords):
        return next((limits[each] for each in keywords if each in limits), None)

    terms = _terms(
        required=required,
        types=sorted(types),
        choices=[limits["const"]] if "const" in limits else limit("enum"),
        least=limit("minimum", "exclusiveMinimum", "minLength", "minItems"),
        most=limit("maximum", "exclusiveMaximum", "maxLength", "maxItems"),
        pattern=limit("pattern"),
    )
    yield name, terms
    yield from _arguments(name, limits)
    if "items" in limits:
        yield from _argument(f"{name} []", limits["items"], required=False)


def _python(name, thing):
    if inspect.isclass(thing) and issubclass(thing, Exception):
        yield name, {"types": [base.__name__ for base in thing.__mro__[1:-2]]}
        return
    yield name, {"callable": callable(thing)}
    if callable(thing):
        parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        for position, each in enumerate(parameters, start=1):
            variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            terms = _terms(
                required=each.default is each.empty and not variadic,
                position=position if each.kind <= each.POSITIONAL_OR_KEYWORD else None,
                by_name=each.kind is not each.POSITIONAL_ONLY,
            )
            yield f"{name} {each.name}", terms
    if inspect.isclass(thing):
        inherited = {*dir(BaseModel), *dir(tuple)}
        for member in dir(thing):
            if not member.startswith("_") and member not in inherited:
                yield from _python(f"{name}.{member}", getattr(thing, member))
