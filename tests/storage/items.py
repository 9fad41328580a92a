import uuid

from tickler.storage.table import Item, Key, Put

PERSON = "sms:+14155550100"


def item(sort="job#1", body="{}", partition=PERSON, **fields):
    return Item(Key(partition, sort), uuid.uuid4().hex, body, **fields)


def store(table, *items):
    for at in range(0, len(items), 100):
        table.commit([Put(new, replaces=None) for new in items[at : at + 100]])
    return list(items)
