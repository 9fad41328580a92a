import uuid

from tickler.storage.table import Item, Key, Put

PERSON = "sms:+14155550100"


def item(sort="job#1", body="{}", partition=PERSON, **fields):
    return Item(Key(partition, sort), uuid.uuid4().hex, body, **fields)


def store(table, *items):
    """One at a time, because moto copies the whole table for each write of a transaction."""
    for new in items:
        table.commit([Put(new, replaces=None)])
    return list(items)
