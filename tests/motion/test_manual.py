from leeward.schema.detection import Detection
from leeward.schema.message import Message
from tests.support.docs import code_blocks


def test_the_examples_of_the_events_page_are_valid():
    message, settings = code_blocks("docs/events.md", "json")
    assert Message.model_validate_json(message).tracks[0].zones == ("path",)
    assert [zone.name for zone in Detection.model_validate_json(settings).zones] == ["path", "lawn", "street"]
