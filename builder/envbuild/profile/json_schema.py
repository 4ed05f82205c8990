"""The JSON Schema for editors."""

from typing import Any

from envbuild.profile.schema import Profile


def json_schema() -> dict[str, Any]:
    schema = Profile.model_json_schema(by_alias=True)
    # Every key may be null, which removes the value that `extends` would inherit.
    for key, rule in schema["properties"].items():
        described = {"description": rule.pop("description")}
        schema["properties"][key] = described | {"anyOf": [rule, {"type": "null"}]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "envbuild profile",
        "anyOf": [{"required": ["framework"]}, {"required": ["extends"]}],
    }
