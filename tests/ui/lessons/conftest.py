import pytest

from ui.lessons.guide import Guide
from ui.lessons.script import parse_lesson


@pytest.fixture
def guide(bare_workspace):
    return Guide(bare_workspace)


@pytest.fixture
def said(bare_workspace):
    """The messages that the workspace has given the user."""
    messages = []
    bare_workspace.state.noticed.connect(lambda message, kind: messages.append(message))
    return messages


@pytest.fixture
def do(guide, bare_workspace):
    """Opens a lesson of one step with these actions, and gives the workspace."""

    def open_lesson(actions, rest=""):
        guide.open(parse_lesson(f"# T\n## S\n```do\n{actions}\n```\n{rest}"))
        return bare_workspace

    return open_lesson
