"""What an erasure may change in the reports: who is named, and what is in hand today."""

from typing import get_args

from tools.reports.arguments import Subject

REPORTS = get_args(get_args(Subject)[0])


def check(before, after, open_stage):
    """`open_stage` is the client's, if these reports have today's pipeline and the client was open in it."""
    if open_stage:
        before["pipeline"]["total"] -= 1
        next(each for each in before["pipeline"]["results"] if each["stage"] == open_stage)["customers"] -= 1
    for about in before:
        assert _figures(after[about]) == _figures(before[about]), (about, before[about], after[about])


def _figures(node):
    """A campaign's usual spelling may have been theirs, and rows are ordered by name."""
    if isinstance(node, list):
        return sorted(map(_figures, node), key=str)
    if not isinstance(node, dict):
        return node.lower().replace(" ", "") if isinstance(node, str) else node
    if "waiting" in node:
        node = node | {"waiting": 0, "ended_otherwise": node["waiting"] + node.get("ended_otherwise", 0)}
    return {name: _figures(node[name]) for name in sorted(node) if name != "payer"}
