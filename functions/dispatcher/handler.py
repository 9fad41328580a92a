"""The minute tick. It can be invoked by hand with an empty event."""

from tickler.hosts.aws import AwsHost

handler = AwsHost().dispatch
