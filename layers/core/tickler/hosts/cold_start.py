"""Where each Lambda function begins."""

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tickler.hosts.aws import AwsHost


def aws_host() -> "AwsHost":
    """No garbage is collected from before the imports until the first answer has been given."""
    gc.disable()
    from tickler.hosts.aws import AwsHost

    return AwsHost()
