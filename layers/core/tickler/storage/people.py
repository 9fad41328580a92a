"""Whose records an address leads to."""

from tickler.domain.address import Address
from tickler.domain.user import User
from tickler.storage.store import UnitOfWork


def owner_of(unit: UnitOfWork, address: Address) -> str:
    """A person stays under the form of their number that was stored first."""
    own, *others = address.user_ids
    stored = (other for other in others if unit.exists(User, other, ""))
    other = next(stored, None)
    return other if other and not unit.exists(User, own, "") else own
