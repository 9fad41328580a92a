"""The one boto3 session. Each new one would read all of AWS's endpoints from disk again."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import boto3
import botocore.session
from botocore.loaders import JSONFileLoader
from pydantic_core import from_json


class _QuickLoader(JSONFileLoader):
    """botocore's own takes twice as long over AWS's service descriptions, at every cold start."""

    def load_file(self, file_path: str) -> Any:
        plain, zipped = Path(f"{file_path}.json"), Path(f"{file_path}.json.gz")
        if plain.is_file():
            return from_json(plain.read_bytes())
        if zipped.is_file():
            return from_json(gzip.decompress(zipped.read_bytes()))
        return super().load_file(file_path)


@cache
def aws_session() -> boto3.Session:
    core = botocore.session.get_session()
    core.get_component("data_loader").file_loader = _QuickLoader()
    return boto3.Session(botocore_session=core)
