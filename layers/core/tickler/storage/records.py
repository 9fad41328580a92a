"""Reading items of any kind, for the few things that go through the whole table."""

from tickler.domain.alert import Alert
from tickler.domain.calendar_copy import CalendarCopy
from tickler.domain.channel_state import ChannelState
from tickler.domain.contact import Code
from tickler.domain.incoming import Incoming, Seen
from tickler.domain.job import Job
from tickler.domain.link import Link, LinkKey, LocalSite
from tickler.domain.members import Assigner, SeenMember
from tickler.domain.outgoing import Outgoing
from tickler.domain.question import Question
from tickler.domain.record import Record
from tickler.domain.run import Run
from tickler.domain.user import Membership, Revival, User
from tickler.storage import limits
from tickler.storage.store import Unreadable, decode
from tickler.storage.table import Item

KINDS: dict[str, type[Record]] = {
    kind.KIND: kind
    for kind in (
        *(User, Job, Run, Incoming, Seen, Outgoing, Link, Question, CalendarCopy),
        *(Membership, Revival, SeenMember, Assigner),
        *(LinkKey, LocalSite, ChannelState, Code, Alert),
    )
}


def is_damaged(item: Item) -> bool:
    """Whether it cannot be read. A counter has no record, so only its row can be malformed."""
    if item.key.kind not in KINDS:
        return item.body.startswith(limits.UNREADABLE)
    try:
        decode(KINDS[item.key.kind], item)
    except Unreadable:
        return True
    return False
