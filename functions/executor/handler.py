"""Keys from the work and tasks queues."""

from tickler.hosts.cold_start import aws_host

handler = aws_host().execute
