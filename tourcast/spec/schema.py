"""The JSON Schema of a spec as it is written."""

from typing import Any

from tourcast.spec.model import Spec


def editor_schema() -> dict[str, Any]:
    """A spec that extends another may leave out what that one requires, and remove its named sections."""
    schema = Spec.model_json_schema()
    schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["extends"]}]
    for section in schema["properties"].values():
        if section.get("type") == "object":
            section["type"] = ["object", "null"]
    return schema
