"""The receipt of a request: how the records differ from before it, however many steps it took."""

from collections.abc import Sequence

from tickler.domain.job import Status
from tickler.domain.net_change import JobChange, NetChange
from tickler.domain.view import View
from tickler.wording import contacts, edits, replies, settings, silences
from tickler.wording.jobs import name, names, outlook
from tickler.wording.text import hint, lines, sentences


def receipt(view: View, change: NetChange) -> list[str]:
    """A paragraph for each kind of difference. Steps that cancelled out leave none."""
    jobs = list(change.jobs.values())
    kept = [each for each in jobs if each.after.status is not Status.DELETED]
    older = [each for each in kept if not each.is_new]
    rezoned = [each for each in older if settings.followed_zone(view, change, each)]
    others = [each for each in kept if not any(each is moved for moved in rezoned)]
    paragraphs = [
        settings.changed(view, change, rezoned),
        *(edits.created(view, each) for each in kept if each.is_new),
        *(
            edits.updated(view, each)
            for each in others
            if edits.is_edited(each) and not replies.is_marked(each)
        ),
        *_status_changes(view, [each for each in jobs if each.differs("status")]),
        *silences.mutes(view, kept),
        *silences.skips(view, [each for each in kept if not each.differs("schedule")]),
        replies.answered(view, kept),
        lines([line for each in jobs for line in contacts.alert_changes(view, each)]),
        lines([_cleared(each) for each in older if each.differs("memory")]),
        f"Sending what was held: {names(change.released)}." if change.released else "",
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def no_change(view: View, change: NetChange) -> str:
    """What to say when a request left everything as it was: how things stand."""
    kept = (each.after for each in change.jobs.values() if each.after.status != Status.DELETED)
    outlooks = lines([outlook(view, job) for job in kept])
    standing = settings.describe(view, change, change.settings)
    return standing or (sentences("Nothing changed.", outlooks) if change.jobs else "")


def _status_changes(view: View, changes: Sequence[JobChange]) -> list[str]:
    paused, deleted, restarted = [], [], []
    for change in changes:
        job, was = change.after, change.before.status
        if job.status is Status.DELETED:
            deleted.append(job)
        elif was is Status.DELETED and not change.is_new:
            restarted.append(_restored(view, change))
        elif job.status is Status.PAUSED:
            paused.append(job)
        elif was is Status.PAUSED:
            restarted.append(f"Resumed: {outlook(view, job)}")
    until = hint(view, 'Nothing comes until you say "resume".', "Nothing comes until you resume.")
    mistake = hint(view, 'Say "undo" if that was a mistake.')
    return [
        sentences(f"Paused {names(paused)}.", until) if paused else "",
        lines(restarted),
        sentences(f"Deleted {names(deleted)}.", mistake) if deleted else "",
    ]


def _restored(view: View, change: JobChange) -> str:
    job, notes = change.after, change.notes.get("status", ())
    over = hint(
        view,
        f'To use it again, say "move {job.id} to" and a time.',
        "To use it again, edit its time.",
    )
    return sentences(f"Restored: {outlook(view, job)}", None if job.live else over, *notes)


def _cleared(change: JobChange) -> str:
    return f"Cleared the learnings of {name(change.after)}."
