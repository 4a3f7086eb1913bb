"""Knocking down pins by pointing."""

import pytest
from playwright.sync_api import expect

from tests.grader.harness.browsing import audit
from tests.grader.web.test_widgets import Part, answering, written

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


def test_clicks_write_the_move_and_typing_shows_it(empty, page):
    kayles = written("impartial.winning-move", rule="0.777", heaps=[6, 0, 5, 1, 2], pins=True)
    with answering(empty, page, kayles) as open_question:
        open_question(0)
        part = Part(page, "move")
        for pins, text in ((2, 4), "6->2+1"), ((4,), "6->3+1"), ((11,), "5->4"), ((12,), "1->0"), ((12,), ""):
            part.press(*(f"pin {pin}" for pin in pins))
            expect(part.box).to_have_value(text)
        part.type("take 2 from 5 leaving 2 and 1")
        expect(page.locator(".spot[data-look=cut]")).to_have_count(2)
        expect(page.get_by_role("button", name="pin 9, knocked down")).to_be_visible()
        audit(page, kayles.name)
