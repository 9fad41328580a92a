"""The Table in memory, for one thread. It passes the same contract suite as the real ones."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice

from tickler.storage import limits
from tickler.storage.table import Conflict, Delete, Due, Item, Key, Put, shard_of


class MemoryTable:
    def __init__(self, clock):
        self._clock = clock
        self._items = {}
        self._sort_keys = defaultdict(list)
        self._index = defaultdict(list)

    def get(self, key):
        item = self._items.get(key)
        expired = item and item.expires_at and item.expires_at <= self._clock.now()
        return None if expired else item

    def query(self, partition, prefix, *, descending=False, limit=None):
        keys = self._sort_keys[partition]
        end = bisect_right(keys, prefix, key=lambda key: key[: len(prefix)])
        keys = keys[bisect_left(keys, prefix) : end]
        found = (self.get(Key(partition, key)) for key in (keys[::-1] if descending else keys))
        return islice(filter(None, found), limit)

    def due(self, lane, shard, until, after=None):
        for at, key in self._index[lane, shard]:
            if at > until:
                return
            if after is None or at > after:
                yield Due(key, lane, at)

    def scan(self, prefix=""):
        return filter(None, [self.get(key) for key in self._items if key.sort.startswith(prefix)])

    def commit(self, writes):
        limits.check_commit(writes)
        if not all(map(self._holds, writes)):
            raise Conflict
        for write in writes:
            if isinstance(write, Put):
                self._store(write.item)
            elif isinstance(write, Delete):
                self._remove(write.key)

    def add(self, key, amounts, expires_at):
        limits.check_key(key)
        item = self.get(key) or Item(key, "", "{}")
        totals = Counter(item.counts)
        totals.update(amounts)
        self._store(replace(item, version=f"{item.version}+", counts=totals, expires_at=expires_at))
        return dict(totals)

    def put_off(self, key, until):
        item = self._items.get(key)
        if item and item.lane and item.next_run_at:
            self._store(replace(item, next_run_at=until))

    def soonest(self):
        """The first time that anything waits for."""
        return min((entries[0][0] for entries in self._index.values() if entries), default=None)

    def purge_expired(self):
        for key in [key for key in self._items if not self.get(key)]:
            self._remove(key)

    def _holds(self, write):
        if isinstance(write, Delete) and write.version is None:
            return True
        found = self.get(limits.key_of(write))
        expected = write.replaces if isinstance(write, Put) else write.version
        return expected == (found and found.version)

    def _store(self, item):
        if item.expires_at and item.expires_at.microsecond:
            item = replace(item, expires_at=item.expires_at.replace(microsecond=0))
        key = item.key
        if former := self._items.get(key):
            self._unlist(former)
        else:
            insort(self._sort_keys[key.partition], key.sort)
        self._items[key] = item
        if item.lane and item.next_run_at:
            insort(self._index[item.lane, shard_of(key.partition)], (item.next_run_at, key))

    def _remove(self, key):
        if item := self._items.pop(key, None):
            self._unlist(item)
            _discard(self._sort_keys[key.partition], key.sort)

    def _unlist(self, item):
        if item.lane and item.next_run_at:
            entries = self._index[item.lane, shard_of(item.key.partition)]
            _discard(entries, (item.next_run_at, item.key))


def _discard(ordered, entry):
    del ordered[bisect_left(ordered, entry)]


class Contested:
    """A table on which a rival gets in just ahead of the first commit that holds some words."""

    def __init__(self, table, words, rival):
        self._table, self._words, self._rivals = table, words, [rival]
        self.tries = 0

    def __getattr__(self, name):
        return getattr(self._table, name)

    def commit(self, writes):
        if any(isinstance(each, Put) and self._words in each.item.body for each in writes):
            self.tries += 1
            while self._rivals:
                self._rivals.pop()()
        self._table.commit(writes)
