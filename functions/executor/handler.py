"""Keys from the work and tasks queues."""

from tickler.hosts.aws import AwsHost

handler = AwsHost().execute
