"""Holds the API's responses to its OpenAPI description: the status, the media type and the body."""

import json
from copy import deepcopy

from flask.testing import FlaskClient
from openapi_schema_validator import OAS31Validator, oas31_format_checker
from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map, Rule

from gamegrader.grader.api import PREFIX

ADDRESS = f"{PREFIX}/openapi.json"
NO_ROUTE = {"content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/HTTPError"}}}}


def is_described(path):
    return path.startswith("/api/") and path != ADDRESS


class Description:
    def __init__(self, spec):
        self.spec = deepcopy(spec)
        # Programs must allow for new fields. Here, one that is not described is a fault.
        for schema in self.spec["components"]["schemas"].values():
            if "properties" in schema:
                schema.setdefault("additionalProperties", False)
        self.validator = OAS31Validator(self.spec, format_checker=oas31_format_checker)
        self.routes = Map(
            Rule(path.replace("{", "<").replace("}", ">"), methods=[method], endpoint=(path, method))
            for path, operations in spec["paths"].items()
            for method in operations
        ).bind("")

    def check(self, method, path, status, media_type, body):
        responses, what = self._responses(method, path), f"{method} {path} gave {status}"
        assert str(status) in responses, f"{what}, which is not described: {body[:200]}"
        if not (content := responses[str(status)].get("content")):
            assert not body, f"{what} with a body, and none is described"
            return
        assert {media_type, "*/*"} & set(content), f"{what} as {media_type}, which is not described"
        if media_type in content and media_type.endswith("json"):
            validator = self.validator.evolve(schema=content[media_type]["schema"])
            faults = [f"{one.json_path}: {one.message}" for one in validator.iter_errors(json.loads(body))]
            assert not faults, f"{what} with a body that is not as described: {faults[0]}"

    def _responses(self, method, path):
        try:
            (template, method), _ = self.routes.match(path, method)
        except (NotFound, MethodNotAllowed) as error:
            return {str(error.code): NO_ROUTE}
        return self.spec["paths"][template][method]["responses"]


class CheckedClient(FlaskClient):
    """A test client that fails on any response of the API that is not as described."""

    description = None

    def open(self, *arguments, **options):
        response = super().open(*arguments, **options)
        if is_described((request := response.request).path):
            # Every app has the same one, and making it takes a tenth of a second.
            CheckedClient.description = self.description or Description(self.application.spec)
            self.description.check(
                request.method, request.path, response.status_code, response.mimetype, response.data
            )
        return response
