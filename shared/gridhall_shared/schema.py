"""The JSON Schema of the protocol, which `make schema` publishes."""

from typing import Any

import msgspec

from gridhall_shared.events import Event
from gridhall_shared.games import GAMES
from gridhall_shared.requests import PROTOCOL, Request

Schema = dict[str, Any]

# Options of every game, which the room handles and the rules never see.
_SEED: Schema = {
    "seed": {"anyOf": [{"type": "integer", "minimum": 0, "maximum": 2**32 - 1}, {"type": "null"}]},
    "seeded": {"type": "boolean", "description": "In `room`: whether a seed was chosen."},
}


def json_schema() -> Schema:
    """Describe every message."""
    options = [game.options for game in GAMES.values()]
    (request, event, *references), definitions = msgspec.json.schema_components([Request, Event, *options])
    for reference in references:
        described = definitions[reference["$ref"].rpartition("/")[2]]
        described["properties"] |= _SEED
        # A later release may add options, and clients ignore those.
        described.pop("additionalProperties", None)
    for definition in definitions.values():
        if "options" in (fields := definition.get("properties", {})):
            path = ["game"] if "game" in fields else ["round", "game"]
            definition["allOf"] = [
                {"if": _with(path, {"const": game}), "then": _options_are(reference)}
                for game, reference in zip(GAMES, references, strict=True)
            ]
    schema: Schema = _standard(
        {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": f"Gridhall protocol {PROTOCOL}",
            "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
            "$defs": {"ClientMessage": request, "ServerMessage": event, **definitions},
        }
    )
    return schema


def _with(path: list[str], schema: Schema) -> Schema:
    """Return the schema of an object that has a value like `schema` at `path`."""
    for name in reversed(path):
        schema = {"type": "object", "properties": {name: schema}, "required": [name]}
    return schema


def _options_are(reference: Schema) -> Schema:
    return {"properties": {"options": {"anyOf": [reference, {"type": "null"}]}}}


def _standard(value: Any) -> Any:
    """Drop `discriminator`, which is OpenAPI's keyword. Strict validators refuse it."""
    if isinstance(value, dict):
        return {key: _standard(part) for key, part in value.items() if key != "discriminator"}
    return [_standard(part) for part in value] if isinstance(value, list) else value
