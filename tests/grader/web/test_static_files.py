import re

import pytest

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


def test_a_browser_keeps_scripts_until_they_change(empty):
    client = empty.app.test_client()
    folder = re.search(r'src="(/static/v\w+)/main.js"', client.get("/signin").text)[1]
    for name in ("main.js", "widgets/board.js"):
        assert "immutable" in client.get(f"{folder}/{name}").headers["Cache-Control"]
        # A page from before an upgrade gets the new file, which must not be kept under the old address.
        for other in ("/static/v000000000000", "/static"):
            response = client.get(f"{other}/{name}")
            assert (response.status_code, response.headers["Cache-Control"]) == (200, "no-cache")
