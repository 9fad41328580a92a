"""Where each Lambda function begins."""

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tickler.hosts.aws import AwsHost

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def aws_host() -> "AwsHost":
    """Collects garbage seldom, from before the imports: they make many objects and free few."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from tickler.hosts.aws import AwsHost

    return AwsHost()
