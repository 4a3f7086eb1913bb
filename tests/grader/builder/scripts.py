"""The builder as its scripts use it, through a test client."""

import io
import json
import re
import tomllib
from copy import deepcopy
from decimal import Decimal

from bs4 import BeautifulSoup

from tests.grader.harness.browsing import post

GALLERY = "/courses/games/gallery"


def call(browser, address, **data):
    return post(browser, "/signin", address, json=(io.BytesIO(json.dumps(data).encode()), "blob"))


def about(browser, address):
    return json.loads(
        BeautifulSoup(browser.get(address).text, "html.parser").select_one("[data-about]")["data-about"]
    )


def words(response):
    return " ".join(BeautifulSoup(response.text, "html.parser").main.get_text(" ").split())


def changes(html):
    """Each listed change, as its place and its values."""
    listed = BeautifulSoup(html, "html.parser").select(".changes > li")
    return [
        tuple(one.get_text().strip() for one in change.select(":scope > strong, dd")) for change in listed
    ]


def imported(browser, source):
    return post(browser, GALLERY, form="file", file=(io.BytesIO(source.encode()), "a.toml"))


class Tab:
    """A draft's page. Edit its `document`, and then `save`."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address.partition("#")[0]
        opened = about(browser, self.address)
        self.version, self.document = opened["version"], opened["document"]
        self.saved = deepcopy(self.document)

    @classmethod
    def started(cls, browser, gallery=GALLERY, **choice):
        return cls(browser, post(browser, gallery, **choice).location)

    def question(self, name):
        return next(question for question in self.document["question"] if question["id"] == name)

    def remove(self, name):
        self.document["question"].remove(self.question(name))

    def save(self, status=200, **more):
        def brief(one, other):
            return one | {
                "question": [{"id": q["id"]} if q in other["question"] else q for q in one["question"]]
            }

        sides = {"before": brief(self.saved, self.document), "after": brief(self.document, self.saved)}
        response = call(self.browser, f"{self.address}/edits", version=self.version, **sides, **more)
        assert response.status_code == status, response.text
        if status == 200:
            self.version, self.document = response.json["version"], response.json["document"] or self.document
            self.saved = deepcopy(self.document)
        return response.json

    def faults(self):
        return {re.sub(r"^\d+\. ", "", fault["place"]): fault["cause"] for fault in self.save()["faults"]}

    def file(self):
        return self.browser.get(f"{self.address}/toml?download").text

    def stored(self):
        return tomllib.loads(self.file(), parse_float=Decimal)

    def review(self, games):
        """The address of the finished review."""
        self.save()
        review = post(self.browser, self.address, form="publish").location
        games.work()
        return review

    def publish(self, games):
        """The changes that the review listed."""
        listed = changes(self.browser.get(review := self.review(games)).text)
        job = post(self.browser, review).location
        games.work()
        assert "is published" in words(self.browser.get(job))
        return listed
