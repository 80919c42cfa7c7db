"""A list as a file in Slack."""

from tests.fakes.model import call
from tests.firm import MONA
from tests.tools.test_exports import cells


def test_a_workbook_asked_for_in_a_channel_goes_to_the_askers_dm(world):
    world.thread().say("my clients as Excel", call("export_sheet", kind="customers"), "Here.")
    [file] = world.slack.shared_files
    assert file.channel == MONA.dm
    assert "Sara Nabil" in [row[0] for row in cells(file.content)]
