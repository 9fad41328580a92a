"""Help, and the commands for a person's own settings, notes and data."""

from tickler.actions import jobs, profile, travel, wording
from tickler.actions.desk import Desk, NotUnderstood, Receipt
from tickler.chat.commands.grammar import Grammar, tidy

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
_UNTIL = r"(?: (?:until|till) (?P<until>.+))?"


@grammar.command(r"help|commands|\?|hi|hello|what can you do")
def show_help(desk: Desk) -> Receipt:
    return Receipt(f"{HELP}\n{_WITH_MODEL}" if desk.deployment.has_model else HELP)


@grammar.command(rf"(?:what(?:'s| is) )?(?:my )?(?:{_ZONE}|tz)")
def show_zone(desk: Desk) -> Receipt:
    now = f"Your time zone is {desk.user.timezone}, where it is {wording.when(desk, desk.now)}."
    return Receipt(wording.sentences(now, wording.zone_guess(desk)))


@grammar.command(
    rf"(?:set |change )?(?:my )?(?:{_ZONE}|tz):?(?: is| to)? (?P<zone>.+?){_UNTIL}",
    rf"i(?:'?m| am)(?: now| back)? in (?P<zone>.+?)(?: now)?{_UNTIL}",
)
def set_zone(desk: Desk, zone: str, until: str | None) -> Receipt:
    return travel.set_zone(desk, zone, until)


@grammar.command(r"(?:i(?:'?m| am) )?(?:back home|home again|back from my trip)")
def end_trip(desk: Desk) -> Receipt:
    if desk.user.trip is None:
        raise NotUnderstood("You were not on a trip, so nothing changed.")
    return travel.set_zone(desk, desk.user.trip.home)


@grammar.command(r"i live in (?P<place>[^,]{1,40}(?:, [^,]{1,30})?)")
def set_place(desk: Desk, place: str) -> Receipt:
    if len(place.split()) > 4 or " and " in place:
        raise NotUnderstood('Give just the place: "I live in Leeds".')
    return profile.set_place(desk, place)


@grammar.command(r"my name is (?P<name>\S+(?: \S+)?)")
def set_name(desk: Desk, name: str) -> Receipt:
    return profile.set_name(desk, name)


@grammar.command(r"(?:no|drop the|remove the) prefix|prefix (?:off|none)")
def drop_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, "")


@grammar.command(r"prefix (?:default|on)|(?:reset|restore)(?: the)? prefix")
def restore_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, None)


@grammar.command(r"prefix short|short prefix|shorten the prefix")
def shorten_prefix(desk: Desk) -> Receipt:
    return profile.set_prefix(desk, "[Job]")


@grammar.command(r"(?:set (?:my |the )?)?prefix(?: to)? (?P<prefix>.+)")
def set_prefix(desk: Desk, prefix: str) -> Receipt:
    return profile.set_prefix(desk, prefix.strip('"“”'))


@grammar.command(r"remember\s+that\s+(?P<note>.+)")
def remember(desk: Desk, note: str) -> Receipt:
    if "remind" in note.lower():
        raise NotUnderstood('Send a note and a reminder as two messages: "remember that...".')
    return profile.remember(desk, tidy(note))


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


@grammar.command(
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
