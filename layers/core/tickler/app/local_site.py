"""Noting where `tickler serve` listens, so that links work with no public address."""

from collections.abc import Iterator
from contextlib import contextmanager

from tickler.domain.link import LocalSite
from tickler.storage.store import Store, UnitOfWork
from tickler.storage.table import SYSTEM

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "::": "::1"}


@contextmanager
def announced(store: Store, interface: str, port: int) -> Iterator[None]:
    host = _LOOPBACK_OF_WILDCARD.get(interface, interface).strip("[]")
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def announce(unit: UnitOfWork) -> None:
        site = unit.get(LocalSite, SYSTEM) or unit.add(LocalSite(owner=SYSTEM, id="", url=url))
        site.url = url

    def withdraw(unit: UnitOfWork) -> None:
        if (site := unit.get(LocalSite, SYSTEM)) and site.url == url:
            unit.delete(site)

    store.transact(announce)
    try:
        yield
    finally:
        store.transact(withdraw)
