"""The minute tick. It can be invoked by hand with an empty event."""

from tickler.hosts.cold_start import aws_host

handler = aws_host().dispatch
