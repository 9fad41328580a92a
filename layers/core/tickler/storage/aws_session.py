"""The one boto3 session. Each new one would read all of AWS's endpoints from disk again."""

from functools import cache

import boto3


@cache
def aws_session() -> boto3.Session:
    return boto3.Session()
