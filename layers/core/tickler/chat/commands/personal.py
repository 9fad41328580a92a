"""Help, and the commands for a person's own settings, notes and data."""

from tickler.actions import jobs, profile, travel, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.chat.commands.grammar import Grammar
from tickler.recurrence.formatting import say_time
from tickler.recurrence.regions import find_region
from tickler.recurrence.zones import zone_options
from tickler.refusal import NotUnderstood

grammar = Grammar()

HELP = """\
You can say:
- remind me in 20 minutes to stretch
- remind me to take my pills every day at 8pm until I say done
- list, pause pills, resume pills, delete pills, undo
- snooze 20m, done, skip Friday
- mute tram, quiet until Monday, quiet hours 10pm to 6am
- why didn't I get my reminder?
- timezone Berlin, I'm in Tokyo until Sunday
- show my week, delete my data"""
_WITH_MODEL = 'Or ask in your own words: "every morning at 7, send me the weather".'
_ZONE = r"time ?zone"
_UNTIL = r"(?: (?P<until>(?:until|till?|for) .+))?"
_SET_PREFIX = r"(?:(?:set|change) (?:my |the )?)?prefix(?: to|:)?"
# Names of zones that, after "I'm in", are as likely a class, an appointment or a part of town.
_NOT_ONLY_PLACES = {
    *("center", "central", "christmas", "ct", "easter", "french", "german", "irish", "jersey"),
    *("mountain", "oral", "pt", "reunion", "universal", "wake"),
}


@grammar.command(r"help|commands|\?|hi|hello|what can you do")
def show_help(ctx: ActionContext) -> Receipt:
    return Receipt(f"{HELP}\n{_WITH_MODEL}" if ctx.installation.has_model else HELP)


@grammar.command(r"k|kk|ok|okay|thanks?|thx")
def nod(ctx: ActionContext) -> Receipt:
    """With a model it may be the answer to a question. Without one it needs no reply."""
    if ctx.installation.has_model:
        raise NotUnderstood("")
    return Receipt("")


@grammar.command(rf"(?:what(?:'s| is) )?(?:my )?(?:{_ZONE}|tz)")
def show_zone(ctx: ActionContext) -> Receipt:
    clock = say_time(ctx.now.astimezone(ctx.user.zone).time())
    now = f"Your time zone is {ctx.user.timezone}, where it is {clock}."
    return Receipt(wording.sentences(now, wording.zone_guess(ctx)))


@grammar.command(rf"(?:set |change )?(?:my )?(?:{_ZONE}|tz):?(?: is| to)? (?P<zone>.+?){_UNTIL}")
def set_zone(ctx: ActionContext, zone: str, until: str | None) -> Receipt:
    return travel.set_zone(ctx, zone, until)


@grammar.statement(rf"i(?:'?m| am)(?: now| back)? in (?P<place>.+?)(?: now)?{_UNTIL}")
def arrive(ctx: ActionContext, place: str, until: str | None) -> Receipt:
    if place.lower() in _NOT_ONLY_PLACES:
        raise NotUnderstood(f'If that is your time zone, say "timezone {place}".')
    if not (place[0].isupper() or zone_options(place)):
        raise NotUnderstood("")  # "I'm in a meeting".
    return travel.set_zone(ctx, place, until) if until else travel.arrive(ctx, place)


@grammar.statement(r"(?:i(?:'?m| am) )?(?:back home|home again|back from my trip)")
def end_trip(ctx: ActionContext) -> Receipt:
    if ctx.user.trip is None:
        raise NotUnderstood("You were not on a trip, so nothing changed.")
    return travel.set_zone(ctx, ctx.user.trip.home)


@grammar.statement(r"i live in (?P<place>[^,]{1,40}(?:, [^,]{1,30})?)")
def set_place(ctx: ActionContext, place: str) -> Receipt:
    if not (place.istitle() or find_region(place)):
        raise NotUnderstood('Give just the place, with its capitals: "I live in Leeds".')
    return profile.set_place(ctx, place)


@grammar.statement(r"my name is (?P<name>\S+(?: \S+)?)")
def set_name(ctx: ActionContext, name: str) -> Receipt:
    capitalised = all(word[0].isupper() for word in name.split())
    if not capitalised and (" " in name or name in ("wrong", "misspelled", "misspelt", "missing")):
        raise NotUnderstood('Give just the name, with its capitals: "my name is Sam".')
    return profile.set_name(ctx, name)


@grammar.command(rf"(?:no|drop the|remove the) prefix|{_SET_PREFIX} (?:off|none|nothing)")
def drop_prefix(ctx: ActionContext) -> Receipt:
    return profile.set_prefix(ctx, "")


@grammar.command(rf"{_SET_PREFIX} (?:default|on)|(?:reset|restore)(?: the)? prefix")
def restore_prefix(ctx: ActionContext) -> Receipt:
    return profile.set_prefix(ctx, None)


@grammar.command(rf"{_SET_PREFIX} short(?:er)?|short(?:er)? prefix|shorten (?:the |my )?prefix")
def shorten_prefix(ctx: ActionContext) -> Receipt:
    return profile.set_prefix(ctx, "[Job]")


@grammar.command(
    rf"{_SET_PREFIX} [\"“'](?P<prefix>.*)[\"”']",
    rf"{_SET_PREFIX} (?P<prefix>(?:(?<=to )|(?<=: )|(?=\W))\S+)",
)
def set_prefix(ctx: ActionContext, prefix: str) -> Receipt:
    """More than one word needs quotation marks: "something shorter" is a wish, not a prefix."""
    return profile.set_prefix(ctx, prefix)


@grammar.statement(r"remember\s+that\s+(?P<note>.+)")
def remember(ctx: ActionContext, note: str) -> Receipt:
    if "remind" in note.lower():
        raise NotUnderstood('Send a note and a reminder as two messages: "remember that...".')
    return profile.remember(ctx, note.rstrip(".! "))


@grammar.command(r"(?:(?:show|list) )?(?:my )?notes|what do you (?:know|remember) about me")
def list_notes(ctx: ActionContext) -> Receipt:
    return profile.list_notes(ctx)


@grammar.command(
    r"(?:forget|clear|delete) (?:all )?(?:my )?notes",
    r"(?:forget|delete) note (?P<words>.+)",
    r"forget that (?P<words>.+)",
)
def forget(ctx: ActionContext, words: str | None = None) -> Receipt:
    return profile.forget(ctx, words)


@grammar.command(r"(?:delete|erase) (?:all )?(?:of )?my (?:data|account)|forget me")
def ask_to_erase(ctx: ActionContext) -> Receipt:
    return profile.ask_to_erase(ctx)


@grammar.statement(
    r"y|yes|yep|yeah|confirm(?:ed)?",
    r"yes,? (?:do it|i'?m sure|delete (?:it|everything|it all|my data))",
)
def confirm(ctx: ActionContext) -> Receipt:
    question = ctx.answering
    if question is None:
        raise NotUnderstood("Nothing is waiting for a yes.")
    if question.about == "erase":
        return profile.erase(ctx)
    return jobs.share(ctx, ctx.job(question.job_id or ""))


@grammar.command(r"n|no|nope|never ?mind")
def decline(ctx: ActionContext) -> Receipt:
    if ctx.answering is None:
        raise NotUnderstood("Nothing is waiting for an answer.")
    return Receipt("All right. Nothing was changed.")
