"""What is said of reminders for another member of a room, and of quoted messages."""

from collections.abc import Sequence

from tickler.domain.address import Target
from tickler.domain.intents import Choice
from tickler.domain.job import Job
from tickler.domain.members import Member, Quoted
from tickler.domain.run import Done
from tickler.domain.user import DEFAULT_PREFIX, User
from tickler.wording.text import lines, quoted, sentences

ONE_AT_A_TIME = (
    'A reminder is for one person, so nothing was set. Ask once for each, or say "remind us".'
)
NOT_EVERYONE = (
    'I mention one person at a time, so nothing was set. To post it here, say "remind us".'
)
NO_ALERT = (
    'In a room I cannot tell you when it is not done, so nothing was set. End with "until done" '
    "instead, and I will keep asking them here."
)
ONLY_IN_ROOMS = "Outside a channel or group I can remind only your contacts, so nothing was set."
ONLY_REMINDERS = "Only a reminder can be set for someone else, not a task."
STAYS_IN_ROOM = "A reminder for someone else is posted here. It cannot go by DM."
_LONGEST_EXCERPT = 300


def heading(user: User, job: Job, target: Target) -> str:
    """In a room the first line is never a member's own words, so that it can be trusted."""
    if assignment := job.assignment:
        return f"{DEFAULT_PREFIX} From {assignment.setter_name}, for {assignment.assignee_name}:"
    return DEFAULT_PREFIX if target.shared else user.prefix


def for_whom(job: Job) -> str:
    """Words to follow the job's name, if it is for someone other than its owner."""
    return f" for {job.assignment.assignee_name}" if job.assignment else ""


def by_whom(job: Job, done: Done) -> str:
    """Words to follow "done", if more than one person could have said it."""
    if job.assignment is None:
        return ""
    name = job.assignment.assignee_name if done.by_assignee else job.assignment.setter_name
    return f" by {name}"


def label(member: Member) -> str:
    is_plain = member.handle == member.name.replace(" ", "_")
    return member.name if is_plain else f"{member.name} (@{member.handle})"


def who_is(name: str, room: Target) -> str:
    how = (
        "I know only those who have been let in and have written to me here. "
        "Give another name, or ask again in a reply to a message of theirs."
        if room.channel == "telegram"
        else "Mention them with @, picking them from the list."
    )
    return f"Who is {quoted(name, 40)}? Nothing is set yet. {how}"


def which_member(choices: Sequence[Choice]) -> str:
    numbered = [f"{number}. {each.label}" for number, each in enumerate(choices, start=1)]
    return f"Who do you mean? Nothing is set yet.\n{lines(numbered)}"


def not_let_in(member: Member) -> str:
    return (
        f'{member.name} has not been let in to Tickler, so I will not hear their "done". '
        "You can say it for them, or ask whoever runs Tickler to let them in."
    )


def assignee_left(job: Job) -> str:
    return f"I deleted {quoted(job.name)}, as the person it was for can no longer be reminded."


def with_quoted(text: str, message: Quoted) -> str:
    """The excerpt is one line with no quotation marks of its own, so its end is plain."""
    words = message.text.translate(str.maketrans('"“”', "'''"))
    excerpt = quoted(words, _LONGEST_EXCERPT) if words.strip() else None
    return sentences(f"{text or 'this message'}:", excerpt, message.link)
