"""make docs: write docs/tools.md from the registry."""

from pathlib import Path

from store.firm.access import Rank
from tools.kit.registry import discover

PAGE = Path(__file__).parents[1] / "docs" / "tools.md"
INTRODUCTION = """\
# Tools

Written by `make docs` from the registry. Run any of them with `simsar tool NAME ARG=VALUE`, or as `/NAME ARG=VALUE` in
`simsar chat`. **Bold** arguments are required. Bounds are inclusive. An amount may be written as `2.5m`, and a list
with commas. A refusal is `{"error": "…"}`.
"""
WHO = {
    Rank.AGENT: "",
    Rank.LEADER: " For managers, admins and, within their team, leaders.",
    Rank.ADMIN: " For managers and admins.",
    Rank.MANAGER: " For managers.",
}


def page():
    sections = {
        "Reading": [each for each in discover() if not each.is_a_write],
        "Writing, behind a card": [each for each in discover() if each.is_a_write],
    }
    lines = [INTRODUCTION]
    for title, tools in sections.items():
        lines += [f"## {title}\n", *map(_entry, tools)]
    return "\n".join(lines)


def _entry(tool):
    fields, schemas = tool.parameters.model_fields, tool.schema["parameters"]["properties"]
    names = {name: f"**`{name}`**" if field.is_required() else f"`{name}`" for name, field in fields.items()}
    arguments = ", ".join(f"{shown}{_hint(schemas[name])}" for name, shown in names.items())
    about = tool.description + WHO[tool.needs]
    about += " The model cannot call it." * (not tool.for_the_model)
    if tool.folded_into:
        about += f" A model knows it as an action of `{tool.folded_into}`."
    return f"### {tool.name}\n\n{about}\n\n{arguments}\n"


def _hint(schema):
    hint = ", ".join(filter(None, schema.get("enum") or schema.get("properties") or [schema.get("description")]))
    return f" ({hint})" if hint else ""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
