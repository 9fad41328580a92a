"""Help, and the commands for a person's own settings, notes and data."""

from tickler.actions import jobs, profile, travel, wording
from tickler.actions.desk import Desk, NotUnderstood, Receipt
from tickler.chat.commands.grammar import Grammar
from tickler.schedule import find_region, say_time
from tickler.schedule.zones import zone_options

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
def show_help(desk: Desk) -> Receipt:
    return Receipt(f"{HELP}\n{_WITH_MODEL}" if desk.deployment.has_model else HELP)


@grammar.command(r"k|kk|ok|okay|thanks?|thx")
def nod(desk: Desk) -> Receipt:
    """With a model it may be the answer to a question. Without one it needs no reply."""
    if desk.deployment.has_model:
        raise NotUnderstood("")
    return Receipt("")


@grammar.command(rf"(?:what(?:'s| is) )?(?:my )?(?:{_ZONE}|tz)")
def show_zone(desk: Desk) -> Receipt:
    clock = say_time(desk.now.astimezone(desk.user.zone).time())
    now = f"Your time zone is {desk.user.timezone}, where it is {clock}."
    return Receipt(wording.sentences(now, wording.zone_guess(desk)))


@grammar.command(rf"(?:set |change )?(?:my )?(?:{_ZONE}|tz):?(?: is| to)? (?P<zone>.+?){_UNTIL}")
def set_zone(desk: Desk, zone: str, until: str | None) -> Receipt:
    return travel.set_zone(desk, zone, until)


@grammar.statement(rf"i(?:'?m| am)(?: now| back)? in (?P<place>.+?)(?: now)?{_UNTIL}")
def arrive(desk: Desk, place: str, until: str | None) -> Receipt:
    if place.lower() in _NOT_ONLY_PLACES:
        raise NotUnderstood(f'If that is your time zone, say "timezone {place}".')
    if not (place[0].isupper() or zone_options(place)):
        raise NotUnderstood("")  # "I'm in a meeting".
    return travel.set_zone(desk, place, until) if until else travel.arrive(desk, place)


@grammar.statement(r"(?:i(?:'?m| am) )?(?:back home|home again|back from my trip)")
def end_trip(desk: Desk) -> Receipt:
    if desk.user.trip is None:
        raise NotUnderstood("You were not on a trip, so nothing changed.")
    return travel.set_zone(desk, desk.user.trip.home)


@grammar.statement(r"i live in (?P<place>[^,]{1,40}(?:, [^,]{1,30})?)")
def set_place(desk: Desk, place: str) -> Receipt:
    if not (place.istitle() or find_region(place)):
        raise NotUnderstood('Give just the place, with its capitals: "I live in Leeds".')
    return profile.set_place(desk, place)


@grammar.statement(r"my name is (?P<name>\S+(?: \S+)?)")
def set_name(desk: Desk, name: str) -> Receipt:
    capitalised = all(word[0].isupper() for word in name.split())
    if not capitalised and (" " in name or name in ("wrong", "misspelled", "misspelt", "missing")):
        raise NotUnderstood('Give just the name, with its capitals: "my name is Sam".')
    return profile.set_name(desk, name)


@grammar.command(rf"(?:no|drop the|remove the) prefix|{_SET_PREFIX} (?:off|none|nothing)")
def drop_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, "")


@grammar.command(rf"{_SET_PREFIX} (?:default|on)|(?:reset|restore)(?: the)? prefix")
def restore_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, None)


@grammar.command(rf"{_SET_PREFIX} short(?:er)?|short(?:er)? prefix|shorten (?:the |my )?prefix")
def shorten_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, "[Job]")


@grammar.command(
    rf"{_SET_PREFIX} [\"“'](?P<prefix>.*)[\"”']",
    rf"{_SET_PREFIX} (?P<prefix>(?:(?<=to )|(?<=: )|(?=\W))\S+)",
)
def set_prefix(desk: Desk, prefix: str) -> Receipt:
    """More than one word needs quotation marks: "something shorter" is a wish, not a prefix."""
    return profile.set_prefix(desk, prefix)


@grammar.statement(r"remember\s+that\s+(?P<note>.+)")
def remember(desk: Desk, note: str) -> Receipt:
    if "remind" in note.lower():
        raise NotUnderstood('Send a note and a reminder as two messages: "remember that...".')
    return profile.remember(desk, note.rstrip(".! "))


@grammar.command(r"(?:(?:show|list) )?(?:my )?notes|what do you (?:know|remember) about me")
def list_notes(desk: Desk) -> Receipt:
    return profile.list_notes(desk)


@grammar.command(
    r"(?:forget|clear|delete) (?:all )?(?:my )?notes",
    r"(?:forget|delete) note (?P<words>.+)",
    r"forget that (?P<words>.+)",
)
def forget(desk: Desk, words: str | None = None) -> Receipt:
    return profile.forget(desk, words)


@grammar.command(r"(?:delete|erase) (?:all )?(?:of )?my (?:data|account)|forget me")
def ask_to_erase(desk: Desk) -> Receipt:
    return profile.ask_to_erase(desk)


@grammar.statement(
    r"y|yes|yep|yeah|confirm(?:ed)?",
    r"yes,? (?:do it|i'?m sure|delete (?:it|everything|it all|my data))",
)
def confirm(desk: Desk) -> Receipt:
    question = desk.answering
    if question is None:
        raise NotUnderstood("Nothing is waiting for a yes.")
    if question.about == "erase":
        return profile.erase(desk)
    return jobs.share(desk, desk.job(question.job_id or ""))


@grammar.command(r"n|no|nope|never ?mind")
def decline(desk: Desk) -> Receipt:
    if desk.answering is None:
        raise NotUnderstood("Nothing is waiting for an answer.")
    return Receipt("All right. Nothing was changed.")
