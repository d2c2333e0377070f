"""What the import contracts in pyproject.toml cannot see."""

import ast
import re

import pytest

from tests.helpers import ROOT

PACKAGES = ("coach", "content", "prompts", "scoring", "speech", "scripts")


def nodes(*folders):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text())))


def test_no_private_name_is_imported():
    imported = [
        f"{name}: .{getattr(node, 'module', '')}.{alias.name}"
        for name, node in nodes(*PACKAGES)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    assert imported and not [one for one in imported if re.search(r"\._[^_]", one)]


@pytest.mark.parametrize(
    ("folders", "banned"),
    [
        (("coach/cli", "coach/terminal", "coach/web"), {"database"}),
        (("scoring",), {"open", "print", "load", "fromfile", "random"}),
    ],
)
def test_faces_reach_no_database_and_scoring_no_file(folders, banned):
    used = {getattr(node, "attr", getattr(node, "id", "")) for _, node in nodes(*folders)}
    assert used and not used & banned
