"""A person's credential for one of their calendars or their GitHub account."""

from typing import Literal

from pydantic import Field

from tickler.domain.value import Value

ConnectionKind = Literal["ical", "google", "github"]


class Connection(Value):
    kind: ConnectionKind
    label: str
    """Safe to show: a calendar's name or an account's login."""
    secret: str = Field(repr=False)
    """The feed's link, Google's refresh token or the GitHub token."""
