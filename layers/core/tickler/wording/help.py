"""The welcome, and the answer to "help"."""

from tickler.domain.view import View
from tickler.wording.jobs import zone_guess
from tickler.wording.text import sentences

HELP = """\
You can say:
- remind me in 20 minutes to stretch
- remind me to take my pills every day at 8pm until I say done
- today, overdue, did I take my pills?
- list, pause pills, resume pills, delete pills, restore pills, undo
- snooze 20m, done, skip Friday
- mute tram, quiet until Monday, quiet hours 10pm to 6am
- why didn't I get my reminder?
- timezone Berlin, I'm in Tokyo until Sunday
- add Mum, remind Mum at 8 to take her pills
- tell me if Mum misses her pills, don't tell Dan, remove Dan
- show my week, delete my data"""
_WITH_MODEL = 'Or ask in your own words: "every morning at 7, send me the weather".'


def help_text(view: View) -> str:
    return f"{HELP}\n{_WITH_MODEL}" if view.has_model else HELP


def welcome(view: View) -> str:
    user = view.user
    return sentences(
        f"Welcome to Tickler, {user.name}." if user.name else "Welcome to Tickler.",
        'Text me things like "remind me tomorrow at 9am to call the dentist", or "help".',
        f"Your time zone is {user.timezone}.",
        zone_guess(view),
    )
