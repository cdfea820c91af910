"""An HTTP client that checks every response against the specification that the server gives."""

import copy
import http.client
import json as jsonlib
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from jsonschema import Draft202012Validator

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
PROBLEM = {"$ref": "#/components/responses/Problem"}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return jsonlib.loads(self.body)

    @property
    def location(self):
        return self.headers["Location"]

    def expect(self, status):
        """Checks the status, and returns the JSON if there is any."""
        assert self.status == status, self.body
        is_json = self.body and self.headers.get_content_subtype().endswith("json")
        return self.json if is_json else None


class Specification:
    def __init__(self, document):
        self.document = document
        # The most literal path wins, and the two short forms take codes with slashes.
        self.paths = [
            (re.compile(self.pattern_of(path)), document["paths"][path])
            for path in sorted(document["paths"], key=lambda p: (p.count("{"), -len(p)))
            if path != "/{code}"
        ] + [(re.compile("/(?!api/|_/).+"), document["paths"]["/{code}"])]

    @staticmethod
    def pattern_of(path):
        value = "[^/]+" if path.startswith("/api/") else ".+"
        return value.join(re.escape(part) for part in re.split(r"\{\w+\}", path))

    def check(self, method, path, reply):
        verb = "get" if method == "HEAD" else method.lower()
        found = [item[verb] for rule, item in self.paths if verb in item and rule.fullmatch(path)]
        # Any path may be asked of the wrong listener, or with the wrong method.
        responses = {"404": PROBLEM, "405": PROBLEM}
        responses |= found[0]["responses"] if found else {"204": {}}
        assert str(reply.status) in responses, f"undocumented for {method} {path}: {reply}"

        components = self.document["components"]
        response = responses[str(reply.status)]
        if "$ref" in response:
            response = components["responses"][response["$ref"].rpartition("/")[2]]
        if "content" not in response:
            assert reply.body == b""
            return
        media = response["content"][reply.headers.get_content_type()]
        if method != "HEAD" and reply.headers.get_content_subtype() in ("json", "problem+json"):
            schema = media["schema"] | {"components": components}  # Where its references lead.
            Draft202012Validator(schema).validate(reply.json)


class Client:
    """Opens a connection for each request, so any thread may use it."""

    specification = None

    def __init__(self, origin, base_path=""):
        self.origin = origin
        self.address = (urlsplit(origin).hostname, urlsplit(origin).port)
        self.base_path = base_path
        self.headers = {}
        self.source = None
        if not Client.specification:
            Client.specification = Specification(self.send("GET", "/api/v1/openapi.json").json)

    def with_headers(self, headers):
        client = copy.copy(self)
        client.headers = self.headers | headers
        return client

    def signed(self, credential):
        return self.with_headers({"Authorization": f"Bearer {credential}"})

    def at(self, source):
        """The same client at another loopback address."""
        client = copy.copy(self)
        client.source = (source, 0)
        return client

    def connect(self):
        return http.client.HTTPConnection(*self.address, timeout=60, source_address=self.source)

    def send(self, method, target, body=None, headers=None):
        """Without the check."""
        connection = self.connect()
        try:
            connection.request(
                method, self.base_path + target, body, self.headers | (headers or {})
            )
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def request(self, method, path, json=None, params=None, body=None, headers=None):
        if json is not None:
            body = jsonlib.dumps(json)
            headers = {"Content-Type": "application/json"} | (headers or {})
        reply = self.send(method, path + ("?" + urlencode(params) if params else ""), body, headers)
        self.specification.check(method, path.partition("?")[0], reply)
        return reply

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, json, **options)

    def put(self, path, json=None, **options):
        return self.request("PUT", path, json, **options)

    def patch(self, path, json=None, **options):
        return self.request("PATCH", path, json, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def shorten(self, url, **fields):
        """A new link's JSON."""
        return self.post("/api/v1/links", {"url": url, **fields}).expect(201)

    def visit(self, code, headers=None):
        """Follows a short link as a browser would."""
        return self.get("/" + quote(code), headers={"User-Agent": BROWSER} | (headers or {}))


def link_path(code):
    return "/api/v1/links/" + quote(code, safe="")
