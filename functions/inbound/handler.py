"""Webhooks and pages from the HTTP API, and messages from the inbox queue."""

from tickler.hosts.aws import AwsHost

handler = AwsHost().inbound
