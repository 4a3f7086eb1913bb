"""The pages as people reach them: with scripts off through a test client, and in Chromium."""

import os
import re
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from werkzeug.serving import make_server

from gamegrader.grader.worker import sweeper
from tests.grader.harness.doors import run

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
LOOKS = (("desktop", 1280, "light"), ("phone", 360, "dark"))


def link(person):
    return urlsplit(run("signin-link", "games", person).stdout.strip()).path


def post(browser, form_page, path=None, **fields):
    token = re.search(r'name="csrf_token" value="([^"]+)"', browser.get(form_page).text)[1]
    return browser.post(path or form_page, data={"csrf_token": token, **fields})


def filled(html, within=""):
    """What a browser would send of the first form at or after the element with the id `within`."""
    page = BeautifulSoup(html, "html.parser")
    form = (page.find(id=within) if within else page.main).find_next("form")
    boxes = [
        box for box in form.select("input[name]") if box.get("type") not in ("checkbox", "radio", "file")
    ]
    values = {box["name"]: box.get("value", "") for box in [*boxes, *form.select("input[checked]")]}
    values |= {box["name"]: box.text.removeprefix("\n") for box in form.select("textarea")}
    chosen = {box["name"]: box.select_one("[selected]") or box.option for box in form.select("select[name]")}
    return values | {name: option.get("value", option.text) for name, option in chosen.items()}


def sign_in(games, person, path=None):
    browser, path = games.app.test_client(), path or link(person)
    assert post(browser, path).status_code == 303
    return browser


@contextmanager
def hosted(games, port=0):
    """The pages and a worker, in threads of this process."""
    server, ended = make_server("127.0.0.1", port, games.app, threaded=True), threading.Event()

    def work():
        while not ended.wait(0.05):
            sweeper.sweep(games.site)
            games.work()

    worker = threading.Thread(target=work)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    worker.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        ended.set()
        worker.join()
        server.shutdown()


def enter(page, url, person):
    page.goto(url + link(person))
    page.get_by_role("button", name="Sign in").click()


def watch(page):
    """A list that gains each error of a script or the server, and each breach of the content policy."""
    errors, lost_request = [], re.compile("Failed to load|htmx:(afterRequest|send)|Response Status Error")
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on(
        "console", lambda m: m.type == "error" and not lost_request.match(m.text) and errors.append(m.text)
    )
    page.on("response", lambda response: response.status >= 500 and errors.append(response.url))
    return errors


def audit(page, name):
    """With GAMEGRADER_TEST_PICTURES set to a folder, it also saves how the page looks."""
    page.evaluate(Axe().axe_script)
    for look, width, scheme in reversed(LOOKS):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        if folder := os.environ.get("GAMEGRADER_TEST_PICTURES"):
            page.screenshot(path=Path(folder, f"{name}-{look}.png"), full_page=True)
        found = page.evaluate("options => axe.run(options).then(results => results.violations)", WCAG)
        assert [(one["id"], one["nodes"][0]["html"][:200]) for one in found] == [], (name, look)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, look)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("link", name=name, exact=True)
    ).first.click()
    getattr(page, "page", page).wait_for_load_state()


def fill(page, **values):
    for name, value in values.items():
        page.locator(f"[name='{name.replace('__', '.')}']:not([type=hidden])").fill(value)


def see(page, words, picture=None):
    expect(page.locator("main")).to_contain_text(words)
    if picture:
        audit(page, picture)


def choose_from(page, menu, name):
    """An item of one of the menus, by the menu's label."""
    page.locator("summary", has_text=menu).or_(page.locator(f'summary[aria-label="{menu}"]')).first.click()
    click(page.locator("details.menu[open]"), name)


def words_of(response):
    return " ".join(BeautifulSoup(response.text, "html.parser").main.get_text(" ").split())
