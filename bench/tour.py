"""A use of every route, page and command, as the owner of all the links and as an admin."""

import http.client
import json
import secrets
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from bench import links
from bench.rig import BenchError
from bench.tinyhop import Tinyhop

PASSWORD = "a password for the tour"
CODE, TARGET = links.link(100)  # It has the tag.
STATUSES = "active scheduled expired used_up disabled blocked deleted retired banned suspended"
LIST_QUERIES = [
    "",
    "sort=clicks",
    "limit=1000",
    f"tag={links.TAG}",
    f"tag={links.TAG}&sort=clicks",
    f"url={quote(TARGET, safe='')}",
    "q=articles",
    "q=nowhere",
    "q=/4321%3F",
    "q=~",
    "q=nowhere&sort=clicks",
    "domain={name}.example",
    *(f"status={status}" for status in STATUSES.split()),
]
REPORT_QUERIES = ["", "?interval=hour&tz=Asia/Kathmandu", "?device=desktop", "?format=csv"]


@dataclass
class Tour:
    """Requests and commands are templates. `{name}` is new in each round."""

    instance: Tinyhop
    ports: dict[bool, int]  # By whether it is the admin listener.
    keys: dict[bool, str]
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    values: dict[str, object] = field(default_factory=dict)

    def timed(self, label: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        result = work()
        self.times[label].append(time.perf_counter() - start)
        return result

    def run(self, command: str) -> None:
        arguments = command.format(**self.values).split()
        self.timed(f"tinyhop {command}", lambda: self.instance.run(*arguments))

    def ask(self, request: str, body: object = None, key: str = "", note: str = "") -> Any:
        method, path = request.format(**self.values).split()
        is_admin = "/admin/" in path or path == "/metrics"
        headers = {"Authorization": f"Bearer {key or self.keys[is_admin]}"}
        headers["Content-Type"] = "text/plain" if isinstance(body, str) else "application/json"
        text = body if body is None or isinstance(body, str) else json.dumps(body)

        def exchange() -> tuple[http.client.HTTPResponse, bytes]:
            with closing(http.client.HTTPConnection("127.0.0.1", self.ports[is_admin])) as client:
                client.request(method, path, text, headers)
                response = client.getresponse()
                return response, response.read()

        response, answer = self.timed(request + note, exchange)
        if response.status >= 400:
            raise BenchError(f"{method} {path} answered {answer[:500]!r}")
        is_json = response.headers["Content-Type"] == "application/json"
        return json.loads(answer) if is_json else None

    def go_round(self) -> None:
        name = "t" + secrets.token_hex(5)
        self.values = {"name": name, "code": CODE, "key": self.keys[False]}
        self.ask("POST /api/v1/admin/domains", {"name": f"{name}.example"})
        self.read()
        self.change_links(name)
        self.change_accounts(name)
        self.moderate(name)
        self.use_commands()

    def read(self) -> None:
        for path in "/", "/_/", "/{code}", "/{code}+", "/healthz", "/readyz", "/metrics":
            self.ask(f"GET {path}")
        for path in "openapi.json me keys teams tags domains resolve/{code}".split():
            self.ask(f"GET /api/v1/{path}")
        for path in "users teams invitations audit bans reports domains webhooks".split():
            self.ask(f"GET /api/v1/admin/{path}")
        for api in "/api/v1", "/api/v1/admin":
            for query in LIST_QUERIES:
                self.ask(f"GET {api}/links?{query}")
            for path in "", "/qr", "/qr?format=png", "/stats":
                self.ask(f"GET {api}/links/{{code}}{path}")
            for query in [*REPORT_QUERIES, f"?owner=bench&tag={links.TAG}"]:
                self.ask(f"GET {api}/stats{query}")
        charts = [f"stats&limit=10&filter={name}" for name in ("top", "bottom", "last", "rand")]
        for action in "expand&shorturl={code}", "url-stats&shorturl={code}", "db-stats", *charts:
            self.ask(f"GET /yourls-api.php?signature={{key}}&action={action}")

    def change_links(self, name: str) -> None:
        url = f"https://tour.example/{name}"
        self.ask("POST /shorten", {"url": url})
        self.ask("POST /api/v1/links", {"url": url, "code": name, "tags": ["tour"]})
        batch = [{"url": f"{url}/{number}"} for number in range(100)]
        self.ask("POST /api/v1/links/batch", {"links": batch}, note=" (100 links)")
        rows = "".join(f"{url}/imported/{number}\n" for number in range(100))
        self.ask("POST /api/v1/import", rows, note=" (100 rows)")
        self.ask("PATCH /api/v1/links/{name}", {"url": url + "/new", "code": name + "-new"})
        self.ask("POST /api/v1/reports", {"code": name, "reason": "spam"})
        self.values["id"] = self.ask("GET /api/v1/admin/reports")["reports"][0]["id"]
        self.ask("PATCH /api/v1/admin/reports/{id}", {"status": "dismissed"})
        self.ask("PATCH /api/v1/admin/links/{name}", {"title": "A title"})
        self.ask("DELETE /api/v1/links/{name}/stats")
        self.ask("DELETE /api/v1/links/{name}")
        self.ask("DELETE /api/v1/links/{name}?purge=true")

    def change_accounts(self, name: str) -> None:
        ticket = self.ask("POST /api/v1/admin/invitations", {})["token"]
        sign_in = {"username": name, "password": PASSWORD}
        self.ask("POST /api/v1/invitations/redeem", {"token": ticket, **sign_in})
        ticket = self.ask("POST /api/v1/admin/users/{name}/reset")["token"]
        self.ask("POST /api/v1/resets/redeem", {"token": ticket, "password": PASSWORD})
        token = self.ask("POST /api/v1/tokens", sign_in)["token"]
        self.values["id"] = self.ask("POST /api/v1/keys", {"name": "tour"}, token)["id"]
        self.ask("DELETE /api/v1/keys/{id}", key=token)
        self.ask("POST /api/v1/teams", {"name": f"{name}-team"}, token)
        self.ask("PUT /api/v1/teams/{name}-team/members/bench", key=token)
        self.ask("DELETE /api/v1/teams/{name}-team/members/bench", key=token)
        self.ask("DELETE /api/v1/teams/{name}-team", key=token)
        self.ask("POST /shorten", {"url": "https://tour.example/"}, token)
        self.ask("GET /api/v1/export", key=token, note=" (one link)")
        self.ask("POST /api/v1/admin/transfers", {"from": name, "to": "bench"}, note=" (one link)")
        change = {"current_password": PASSWORD, "new_password": PASSWORD + "!"}
        self.ask("PUT /api/v1/me/password", change, token)
        self.ask("GET /api/v1/admin/users/bench")
        self.ask("DELETE /api/v1/admin/users/{name}")

    def moderate(self, name: str) -> None:
        self.ask("POST /api/v1/admin/bans", {"host": "news1.example"})
        self.ask("DELETE /api/v1/admin/bans/news1.example")
        hook = {"url": f"http://127.0.0.1:{self.ports[False]}/healthz", "events": ["link.deleted"]}
        self.values["id"] = self.ask("POST /api/v1/admin/webhooks", hook)["id"]
        self.ask("DELETE /api/v1/admin/webhooks/{id}")
        self.ask("PATCH /api/v1/admin/domains/{name}.example", {"root_url": "https://example.com/"})
        self.ask("DELETE /api/v1/admin/domains/{name}.example")

    def use_commands(self) -> None:
        for command in [
            "config",
            "migrate status",
            "user add {name}",
            "user list",
            "user suspend {name}",
            "user unsuspend {name}",
            "key create {name}",
            "key list {name}",
            "shorten example.com/{name} --owner {name}",
            "export --owner {name}",
            "transfer {name} bench",
            "user delete {name}",
            "stats {code}",
            "ban list",
            "domain list",
        ]:
            self.run(command)
