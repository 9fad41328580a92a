"""Someone who has used Tickler for months, and what their messages ask of the table."""

from collections import Counter
from datetime import timedelta
from unittest.mock import patch

from tickler.domain.job_text import ID_ALPHABET, ID_LENGTH
from tickler.domain.run import Run
from tickler.storage.table import MAX_WRITES


def finish_chores(world, count, who):
    """Store finished one-offs, "chore 0" the newest, as a release that kept no index left them."""
    world.text("remind me in 1 minute to do a chore", who)
    world.run_until((world.clock.now() + timedelta(minutes=1)).isoformat())
    job = world.jobs(who)[-1]
    [run], store = world.runs(job), world.host.app.store
    for first in range(0, count, MAX_WRITES // 2):
        unit = store.begin()
        for number in range(first, min(count, first + MAX_WRITES // 2)):
            job_id, text = chore_id(number), f"chore {number}"
            at = job.created_at - timedelta(minutes=45) * (number + 1)
            times = dict.fromkeys(
                ("created_at", "updated_at", "last_run_at", "last_counted_at"), at
            )
            words = {"id": job_id, "prompt": text, "user_request": text, "changed_by": None}
            unit.add(job.model_copy(update=times | words))
            own = {"id": Run.id_of(job_id, run.sequence), "job_id": job_id, "due_at": at}
            unit.add(run.model_copy(update=own))
        unit.commit()


def chore_id(number):
    base = len(ID_ALPHABET)
    return "".join(ID_ALPHABET[number // base**place % base] for place in range(ID_LENGTH))


def counted(world, text, who):
    """The answer to a text on the laptop, and how many reads it made and items they brought."""
    table, reads = world.host.app.store.table, Counter()
    get, query = table.get, table.query

    def counted_get(key):
        reads.update(requests=1, items=1)
        return get(key)

    def counted_query(*where, **how):
        items = list(query(*where, **how))
        reads.update(requests=1, items=len(items))
        return iter(items)

    with patch.multiple(table, get=counted_get, query=counted_query):
        return world.text(text, who), reads
