"""Usage: merge_openapi.py OUTPUT.json VERSION PART.yaml...

Merges the parts of the API specification into one JSON document."""

import json
import sys
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]


def merge(whole: dict[str, Any], part: dict[str, Any], where: str) -> None:
    for key, value in part.items():
        if key not in whole:
            whole[key] = value
        elif isinstance(value, dict):
            merge(whole[key], value, f"{where}/{key}")
        else:
            sys.exit(f"{where}/{key} is defined twice")


def add_shared_responses(whole: dict[str, Any]) -> None:
    """Whatever reads a credential answers 409 if `Tinyhop-User` names another user."""
    for item in whole["paths"].values():
        for key, operation in item.items():
            if key != "parameters" and operation["x-access"] != "open":
                operation["responses"].setdefault("409", {"$ref": "#/components/responses/Problem"})


def main(output: str, version: str, *parts: str) -> None:
    whole: dict[str, Any] = {"openapi": "3.1.0", "info": {"version": version}}
    for part in parts:
        merge(whole, yaml.safe_load(Path(part).read_text(encoding="utf-8")), part + "#")
    add_shared_responses(whole)
    Path(output).write_text(json.dumps(whole, separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
