"""Webhooks and pages from the HTTP API, and messages from the inbox queue."""

from tickler.hosts.cold_start import aws_host

handler = aws_host().inbound
