from typing import Annotated

from pydantic import BaseModel, Field

from tickler.agent.schema import input_schema
from tickler.agent.tool import Tool


class Row(BaseModel):
    title: str | None = None


def test_titles_and_needless_nulls_go_but_a_parameter_called_title_stays():
    def add(
        title: str,
        end: int | None,
        rows: Annotated[list[Row] | None, Field(description="Lines")] = None,
        size: int | str | None = None,
    ) -> str:
        return title

    assert input_schema(Tool.of(add).schema) == {
        "type": "object",
        "additionalProperties": False,
        "required": ["title", "end"],
        "properties": {
            "title": {"type": "string"},
            "end": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "rows": {"type": "array", "items": {"$ref": "#/$defs/Row"}, "description": "Lines"},
            "size": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        },
        "$defs": {"Row": {"type": "object", "properties": {"title": {"type": "string"}}}},
    }


def test_a_foreign_schema_loses_what_the_api_refuses():
    schema = {
        "oneOf": [{"required": ["q"]}],
        "properties": {"q": {"type": "string", "x-order": 1, "nullable": True}, "any": True},
    }
    assert input_schema(schema) == {
        "type": "object",
        "properties": {"q": {"type": "string"}, "any": True},
    }
