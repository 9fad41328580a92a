"""What cold starts are compared with: it imports Powertools, makes a client and logs a line."""

import boto3
from aws_lambda_powertools import Logger

log = Logger()
table = boto3.client("dynamodb")


def handler(_event, _context):
    log.info("invoked")
    return {"statusCode": 200}
