"""template.yaml, with its references resolved as CloudFormation would."""

import json
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import boto3
import yaml

TEMPLATE = Path(__file__).parents[3] / "template.yaml"
REGION = "us-east-1"
ACCOUNT = "123456789012"
API_URL = f"https://a1b2c3d4e5.execute-api.{REGION}.amazonaws.com"
FUNCTIONS = ("inbound", "dispatcher", "executor")


class _Loader(yaml.SafeLoader):
    def short_form(self, name, node):
        is_list = isinstance(node, yaml.SequenceNode)
        value = self.construct_sequence(node, deep=True) if is_list else node.value
        return {f"!{name}": value}


_Loader.add_multi_constructor("!", _Loader.short_form)


@cache
def read_template():
    return yaml.load(TEMPLATE.read_text(), _Loader)


class Stack:
    """Functions are named by their folder, queues by their lane, parameters as in the template."""

    def __init__(self, name="tickler", endpoint="http://127.0.0.1", **parameters):
        self.name = name
        self.endpoint = endpoint
        self.template = read_template()
        declared = self.template["Parameters"]
        assert parameters.keys() <= declared.keys(), "The template has no such parameter"
        self._references = {
            **{resource: f"{name}-{resource}" for resource in self.template["Resources"]},
            **{
                queue: f"{endpoint}/{ACCOUNT}/{name}-{queue}"
                for queue in self._names("AWS::SQS::Queue")
            },
            **{parameter: details["Default"] for parameter, details in declared.items()},
            **parameters,
            "AWS::StackName": name,
            "AWS::Region": REGION,
            "AWS::AccountId": ACCOUNT,
            "AWS::Partition": "aws",
        }

    @property
    def table_name(self):
        return self._references["Table"]

    def queue_url(self, lane):
        return self._references[f"{lane.title()}Queue"]

    def client(self, service):
        return boto3.client(service, endpoint_url=self.endpoint, region_name=REGION)

    def create(self):
        """Make the table and the queues at the endpoint."""
        table = self.properties("Table")
        # CloudFormation turns these on with calls of their own. Neither stand-in acts on them.
        del table["TimeToLiveSpecification"], table["PointInTimeRecoverySpecification"]
        self.client("dynamodb").create_table(TableName=self.table_name, **table)
        sqs = self.client("sqs")
        queues = self.resources("AWS::SQS::Queue")
        for queue in sorted(queues, key=lambda queue: "RedrivePolicy" in queues[queue]):
            attributes = {name: json.dumps(value) for name, value in queues[queue].items()}
            made = sqs.create_queue(QueueName=f"{self.name}-{queue}", Attributes=attributes)
            self._references[queue] = made["QueueUrl"]
        return self

    def properties(self, resource):
        return self.resolve(self.template["Resources"][resource].get("Properties", {}))

    def resources(self, kind):
        return {resource: self.properties(resource) for resource in self._names(kind)}

    def function(self, function):
        shared = self.resolve(self.template["Globals"]["Function"])
        own = self.properties(f"{function.title()}Function")
        variables = own.get("Environment", {}).get("Variables", {})
        environment = {"Variables": shared["Environment"]["Variables"] | variables}
        return shared | own | {"Environment": environment}

    def environment(self, function):
        """What the template and Lambda give the function, and the way to the stand-in."""
        return self.function(function)["Environment"]["Variables"] | {
            "AWS_LAMBDA_FUNCTION_NAME": f"{self.name}-{function.title()}Function",
            "AWS_REGION": REGION,
            "AWS_ENDPOINT_URL": self.endpoint,
        }

    def statements(self, function):
        policies = self.resources("AWS::IAM::ManagedPolicy")
        managed = {self._references[name]: policies[name]["PolicyDocument"] for name in policies}
        return [
            statement
            for policy in self.function(function)["Policies"]
            for statement in (managed[policy] if isinstance(policy, str) else policy)["Statement"]
        ]

    def allows(self, function, action, resource, partition=None):
        def covers(statement):
            condition = statement.get("Condition", {}).get("ForAllValues:StringEquals", {})
            return (
                any(fnmatchcase(action, pattern) for pattern in statement["Action"])
                and any(fnmatchcase(resource, pattern) for pattern in statement["Resource"])
                and partition in condition.get("dynamodb:LeadingKeys", [partition])
            )

        return any(covers(statement) for statement in self.statements(function))

    def resolve(self, value):
        match value:
            case {"!Ref": name}:
                return self._references[name]
            case {"!GetAtt": path}:
                return self._attribute(*path.split("."))
            case {"!Sub": text}:
                return re.sub(r"\$\{(.+?)\}", lambda found: self._substitute(found[1]), text)
            case {"!If": [condition, then, otherwise]}:
                holds = self.resolve(self.template["Conditions"][condition])
                return self.resolve(then if holds else otherwise)
            case {"!Not": [condition]}:
                return not self.resolve(condition)
            case {"!Equals": [one, other]}:
                return self.resolve(one) == self.resolve(other)
            case dict():
                return {name: self.resolve(part) for name, part in value.items()}
            case list():
                return [self.resolve(part) for part in value]
        return value

    def _substitute(self, name):
        return str(self.resolve({"!GetAtt" if "." in name else "!Ref": name}))

    def _attribute(self, resource, attribute):
        name = f"{self.name}-{resource}"
        return {
            ("AWS::ApiGatewayV2::Api", "ApiEndpoint"): API_URL,
            ("AWS::DynamoDB::Table", "Arn"): arn("dynamodb", f"table/{name}"),
            ("AWS::SQS::Queue", "Arn"): arn("sqs", name),
            ("AWS::SQS::Queue", "QueueName"): name,
            ("AWS::Serverless::Function", "Arn"): arn("lambda", f"function:{name}"),
        }[self.template["Resources"][resource]["Type"], attribute]

    def _names(self, kind):
        return [name for name, found in self.template["Resources"].items() if found["Type"] == kind]


def arn(service, resource):
    return f"arn:aws:{service}:{REGION}:{ACCOUNT}:{resource}"
