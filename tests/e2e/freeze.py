"""Freezes what a release stores, for test_frozen.py to upgrade from then on.

At each release, add whatever it can newly store to `History`, and run:

    python3 tests/e2e/freeze.py build/release/tinyhop"""

import gzip
import json
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

from client import BROWSER, link_path
from frozen import ANYTHING, FROZEN, InThePast, answer, await_queues, imported, link_events, thaw
from harness import eventually
from postgres import Postgres
from wire import Wire

DAYS = [f"2026-12-{day}T09:20:00Z" for day in (27, 28, 30, 31)]
# Hours later, so that every webhook's retry is due. Reports end at the next quarter of an hour.
ASKED_AT, ASKED_AGAIN_AT = "2026-12-31T12:00:30Z", "2026-12-31T12:05:00Z"

SETTINGS = {
    "server.base_url": "https://s.example",
    "server.trusted_proxies": "127.0.0.1",
    "access.anonymous": "true",
    "access.token_lifetime": "1d",
    "limits.enabled": "false",
    "visits.country_header": "CF-IPCountry",
}
PASSWORD = "correct horse"
OTHER_DOMAIN = "go.example"
OWNERS = ["ana", "bob", "cy", "dee", "ops"]
BEFORE_IMPORT = [["user", "add", name] for name in OWNERS] + [["domain", "add", OTHER_DOMAIN]]

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
)
VISITORS = [
    {"User-Agent": BROWSER},
    {"User-Agent": BROWSER, "Accept-Language": "de", "CF-IPCountry": "DE"},
    {"User-Agent": IPHONE, "Accept-Language": "pt-BR", "CF-IPCountry": "BR"},
    {"User-Agent": BROWSER, "Referer": "https://news.example/story"},
    {"User-Agent": "curl/8.0"},
]


def site(path):
    return "https://example.com/" + path


RULES = [
    {"name": "iphone", "systems": ["iOS"], "devices": ["mobile", "tablet"], "url": site("app")},
    {"countries": ["DE", "AT"], "languages": ["de"], "url": site("de")},
    {"query": {"name": "via", "value": "mail"}, "url": site("mail")},
    {"query": {"name": "debug"}, "url": site("debug")},
    {"from": "2020-01-01T00:00:00Z", "until": "2021-01-01T00:00:00Z", "url": site("past")},
]
VARIANTS = [{"name": "off", "url": site("a"), "weight": 0}, {"url": site("b"), "weight": 7}]
OPTIONS = {
    "scheduled": {"starts_at": "2031-01-01T00:00:00Z"},
    "expiring": {"expires_at": "2031-01-01T00:00:00Z"},
    "expired": {"expires_at": "2026-12-29T00:00:00Z"},
    "fallback": {"expires_at": "2026-12-29T00:00:00Z", "fallback_url": site("over")},
    "permanent": {"redirect_status": 301},
    "temporary": {"redirect_status": 307},
    "limited": {"max_visits": 5},
    "used-up": {"max_visits": 1},
    "confirm": {"confirm": True},
    "password": {"password": PASSWORD},
    "rules": {"rules": RULES},
    "variants": {"variants": VARIANTS, "tags": ["print"]},
    "query": {"forward_query": True},
    "größe/ü": {"title": '=Größe, "groß" 😀', "tags": ["Ünï", "print"]},
}
OPTIONS["everything"] = {
    "title": "All at once",
    "tags": ["print", "smart"],
    "starts_at": "2026-01-01T00:00:00Z",
    "expires_at": "2031-01-01T00:00:00Z",
    "fallback_url": site("over"),
    "redirect_status": 308,
    "max_visits": 1000,
    "confirm": True,
    "password": PASSWORD,
    # Too long for PostgreSQL's index.
    "rules": [*RULES, {"systems": ["Android"], "url": site("r" * 1900)}],
    "variants": VARIANTS,
    "forward_query": True,
}
PLAIN = "plain renamed deleted purged disabled blocked erased given".split()
BUSY = "plain renamed rules variants fallback erased given purged team bobs cys".split()


class History:
    """A few days in the life of a service, ending in a crash."""

    def __init__(self, tinyhop):
        self.tinyhop = tinyhop
        self.keys = {}
        steps = [self.set_up, lambda: None, self.edit, self.last_day]
        for day, step in zip(DAYS, steps, strict=True):
            tinyhop.set_clock(day)
            tinyhop.start()
            step()
            for turn in range(3):
                self.click(BUSY[turn:])
                eventually(lambda: tinyhop.count("visit_journal") == 0)
            tinyhop.stop()
        self.crash()

    def user(self, name):
        listener = self.tinyhop.admin if name == "root" else self.tinyhop.public
        return listener.signed(self.keys[name])

    def click(self, codes):
        for number, code in enumerate(codes):
            for headers in VISITORS[number % 3 :]:
                self.tinyhop.public.send("GET", f"/{code}", headers=headers)
        self.tinyhop.public.send("GET", "/plain?qr", headers=VISITORS[2])

    def set_up(self):
        tinyhop = self.tinyhop
        for name in "root", "ana", "bob", "cy", "dee":
            role = ["--admin"] if name == "root" else []
            tinyhop.run("user", "add", name, "--password-stdin", *role, stdin=PASSWORD)
            self.keys[name] = tinyhop.key(name, "--name", "laptop")
        self.keys["read-only"] = tinyhop.key("ana", "--read-only")
        self.keys["revoked"] = tinyhop.key("ana")
        domain = {"name": OTHER_DOMAIN, "root_url": site("home"), "not_found_url": site("404")}
        self.user("root").post("/api/v1/admin/domains", domain).expect(201)

        ana = self.user("ana")
        ana.post("/api/v1/teams", {"name": "ops"}).expect(201)
        ana.put("/api/v1/teams/ops/members/bob").expect(204)
        for code, options in ({code: {} for code in PLAIN} | OPTIONS).items():
            ana.shorten(site(quote(code)), code=code, **options)
        ana.shorten(site("long?" + "x" * 2000), code="long")
        ana.shorten(site("team"), code="team", owner="ops", tags=["print"])
        ana.shorten(site("elsewhere"), code="plain", domain=OTHER_DOMAIN)
        ana.shorten("https://bad.example/", code="banned")
        ana.shorten(site("reused"))
        for name in "bob", "cy", "dee":
            self.user(name).shorten(site(name), code=f"{name}s")
        self.anonymous = tinyhop.public.shorten(site("anonymous"))
        rows = f"code,url,clicks\nimported,{site('imported')},70\n"
        ana.send("POST", "/api/v1/import", rows, {"Content-Type": "text/csv"}).expect(200)
        for code in "limited", "limited", "used-up":
            tinyhop.public.visit(code).expect(302)

    def edit(self):
        ana, root = self.user("ana"), self.user("root")
        ana.patch(link_path("renamed"), {"code": "second", "url": site("edited")}).expect(200)
        ana.patch(link_path("second"), {"code": "third", "title": "Summer sale"}).expect(200)
        ana.patch(link_path("rules"), {"code": "new-rules"}).expect(200)
        ana.patch(link_path("disabled"), {"status": "disabled"}).expect(200)
        ana.patch(link_path("given"), {"owner": "bob"}).expect(200)
        ana.delete(link_path("deleted")).expect(204)
        ana.delete(link_path("purged"), params={"purge": "true"}).expect(204)
        ana.delete(link_path("erased") + "/stats").expect(204)
        revoked = max(key["id"] for key in ana.get("/api/v1/keys").json["keys"])
        self.user("revoked").delete(f"/api/v1/keys/{revoked}").expect(204)
        for code in "banned", "blocked":
            self.tinyhop.public.post("/api/v1/reports", {"code": code, "reason": "Spam"}).expect(
                204
            )
        root.patch("/api/v1/admin/reports/2", {"status": "resolved"}).expect(200)
        root.patch("/api/v1/admin/links/blocked", {"status": "blocked"}).expect(200)
        root.post("/api/v1/admin/bans", {"host": "bad.example", "reason": "Spam"}).expect(201)
        root.patch("/api/v1/admin/users/dee", {"suspended": True}).expect(200)

    def last_day(self):
        public, ana, root = self.tinyhop.public, self.user("ana"), self.user("root")
        self.tinyhop.receiver.status = 503
        hook = root.post("/api/v1/admin/webhooks", {"url": "http://hooks.example/"}).expect(201)
        self.webhook_secret = hook["secret"]
        self.invitation = root.post("/api/v1/admin/invitations").expect(201)["token"]
        self.reset = root.post("/api/v1/admin/users/bob/reset").expect(201)["token"]

        sign_in = {"username": "ana", "password": PASSWORD}
        self.keys["token"] = public.post("/api/v1/tokens", sign_in).expect(200)["token"]
        self.sessions = []
        for _ in range(2):
            cookie = public.post("/api/v1/session", sign_in).headers["Set-Cookie"].partition(";")[0]
            self.sessions.append({"Cookie": cookie, "X-Requested-With": "tinyhop"})
        public.delete("/api/v1/session", headers=self.sessions[1]).expect(204)

        self.retried = {"url": site("retried"), "max_visits": 9, "rules": RULES, "tags": ["a"]}
        ana.post("/api/v1/links", self.retried, headers={"Idempotency-Key": "once"}).expect(201)
        ana.patch(link_path("query"), {"title": "Edited last"}).expect(200)

    def crash(self):
        """Leaves work in every queue."""
        tinyhop = self.tinyhop
        while tinyhop.count("visit_journal") < 3:
            tinyhop.start({"visits.flush_interval": "0"})
            Wire(tinyhop.public).locations(["plain", "second", "rules", "variants", "cys"])
            tinyhop.kill()
        tinyhop.run("shorten", site("needle"), "--code", "unindexed", "--owner", "ana")
        tinyhop.run("transfer", "cy", "bob")
        for queue in "visit_moves", "link_search_backlog", "webhook_messages":
            assert tinyhop.count(queue) > 0

    def ask(self, who, path, body=None, method="POST", headers=None):
        headers = (headers or {}) | ({"Authorization": f"Bearer {self.keys[who]}"} if who else {})
        question = {"path": path, "headers": headers}
        if body is not None:
            headers["Content-Type"] = "application/json"
            question |= {"method": method, "body": json.dumps(body)}
        return question

    def questions(self):
        """Those that change something come last."""
        return [*self.about_links(), *self.about_accounts(), *self.visits(), *self.writes()]

    def about_links(self):
        for code in *PLAIN, *OPTIONS, "second", "long", "team", "banned", "imported":
            yield self.ask("root", "/api/v1/admin/links/" + quote(code, safe=""))
            yield self.ask(None, "/api/v1/resolve/" + quote(code, safe=""))
        for code in *BUSY, "limited", "imported":
            yield self.ask("root", f"/api/v1/admin/links/{code}/stats")
        searches = "q=SALE", "q=needle", "q=gr%C3%B6%C3%9Fe", "q=second", "tag=print", "owner=ops"
        searches += "status=deleted", "status=expired", "sort=clicks&limit=4", "limit=2"
        for query in *searches, f"domain={OTHER_DOMAIN}", urlencode({"url": site("plain")}):
            yield self.ask("ana", f"/api/v1/links?{query}")
        filters = "country=DE", "device=mobile&language=pt", "referrer=news.example", "source=qr"
        filters += "variant=iphone", "browser=firefox", "system=iOS", "tag=print", "owner=ops"
        times = "tz=Asia/Tokyo&interval=week", f"from={DAYS[1]}&to={DAYS[2]}"
        for query in "", *filters, *times:
            yield self.ask("ana", f"/api/v1/stats?{query}")
        yield self.ask("bob", "/api/v1/stats")
        for path in "stats", "export", "export?format=csv", "domains":
            yield self.ask("root", f"/api/v1/admin/{path}")
        yield self.ask("ana", "/api/v1/tags")
        manager = {"Authorization": "Bearer " + self.anonymous["manage_token"]}
        yield self.ask(None, "/stats/" + self.anonymous["code"], headers=manager)
        yield {"command": ["stats", "plain", "--json"]}

    def about_accounts(self):
        for who in self.keys:
            yield self.ask(who, "/api/v1/me")
        for session in self.sessions:
            yield self.ask(None, "/api/v1/me", headers=session)
        for path in "keys", "teams", "teams/ops":
            yield self.ask("ana", f"/api/v1/{path}")
        lists = "users", "teams", "invitations", "audit?limit=1000", "bans", "webhooks", "reports"
        for path in *lists, "reports?status=resolved":
            yield self.ask("root", f"/api/v1/admin/{path}")

    def visits(self):
        others = "second", "third", "long", "banned", "dees", "unindexed", self.anonymous["code"]
        for code in *PLAIN, *OPTIONS, *others, *["limited"] * 3:
            yield self.ask(None, "/" + quote(code), headers=VISITORS[0])
        for visitor in VISITORS[1:3]:
            yield self.ask(None, "/rules", headers=visitor)
        for path in "/new-rules?via=mail", "/rules?debug", "/query?a=1":
            yield self.ask(None, path, headers=VISITORS[0])
        for path in "/", "/plain", "/unknown":
            yield self.ask(None, path, headers=VISITORS[0] | {"Host": OTHER_DOMAIN})
        form = VISITORS[0] | {"Content-Type": "application/x-www-form-urlencoded"}
        for code in "password", "everything", "confirm":
            for password in "wrong", PASSWORD:
                body = urlencode({"password": password})
                yield {"method": "POST", "path": f"/{code}", "headers": form, "body": body}

    def writes(self):
        links = "/api/v1/links"
        yield self.ask("ana", links, {"url": site("reused")})
        yield self.ask("ana", links, self.retried, headers={"Idempotency-Key": "once"})
        for code in "purged", "deleted", "second", "fresh":
            yield self.ask("ana", links, {"url": site("fresh"), "code": code})
        yield self.ask("read-only", links, {"url": site("refused")})
        yield self.ask("ana", links + "/deleted", {"status": "active"}, "PATCH")
        yield self.ask("ana", links + "/imported", {"rules": RULES, "code": "sure"}, "PATCH")
        yield self.ask(None, "/api/v1/tokens", {"username": "ana", "password": PASSWORD})
        newcomer = {"token": self.invitation, "username": "eli", "password": PASSWORD}
        yield self.ask(None, "/api/v1/invitations/redeem", newcomer)
        yield self.ask(None, "/api/v1/resets/redeem", {"token": self.reset, "password": PASSWORD})


def in_common(one, other):
    """What two runs agree on."""
    if isinstance(one, dict):
        return {key: in_common(one[key], other[key]) for key in one}
    if isinstance(one, list):
        return [in_common(*pair) for pair in zip(one, other, strict=True)]
    return one if one == other else ANYTHING


def compress(content, file):
    file.write_bytes(gzip.compress(content, mtime=0))


def write_json(document, file):
    """With a line for each item of a list."""

    def spelled(value):
        lines = map(json.dumps, value)
        return "[\n" + ",\n".join(lines) + "\n]" if isinstance(value, list) else json.dumps(value)

    members = [f'"{key}": {spelled(value)}' for key, value in document.items()]
    file.write_text("{\n" + ",\n".join(members) + "\n}\n")


@contextmanager
def empty_instance(binary, postgres=None, now=ASKED_AT):
    store = {"database.url": postgres.url(postgres.create_database())} if postgres else {}
    with tempfile.TemporaryDirectory() as folder:
        with InThePast(binary, Path(folder), SETTINGS | store, now) as instance:
            yield instance


def freeze_database(binary, release, postgres=None):
    archive = release / ("postgres.gz" if postgres else "sqlite.gz")
    with empty_instance(binary, postgres) as tinyhop:
        history = History(tinyhop)
        if postgres:
            dump = postgres.run("pg_dump", "--no-owner", tinyhop.settings["database.url"])
            compress(dump.encode(), archive)
        else:
            compress((tinyhop.folder / "tinyhop.db").read_bytes(), archive)
            tinyhop.run("backup", "backup")
            compress((tinyhop.folder / "backup").read_bytes(), release / "backup.gz")
            for kind in "jsonl", "csv":
                export = tinyhop.run("export", "--format", kind).stdout
                (release / f"export.{kind}").write_text(export)

    def record(now):
        with empty_instance(binary, postgres, now) as server:
            thaw(archive, server)
            await_queues(server.start())
            events = link_events(server)
            answers = [[question, answer(server, question)] for question in history.questions()]
            return {"events": events, "answers": answers}

    facts = {"now": ASKED_AT, "settings": SETTINGS, "webhook_secret": history.webhook_secret}
    answers = in_common(record(ASKED_AT), record(ASKED_AGAIN_AT))
    write_json(facts | answers, archive.with_suffix(".json"))


def freeze_imports(binary, release):
    def record(kind, now):
        with empty_instance(binary, now=now) as tinyhop:
            return imported(tinyhop, release / f"export.{kind}", BEFORE_IMPORT)

    facts = {"now": ASKED_AT, "settings": SETTINGS, "commands": BEFORE_IMPORT}
    for kind in "jsonl", "csv":
        facts[kind] = in_common(record(kind, ASKED_AT), record(kind, ASKED_AGAIN_AT))
    write_json(facts, release / "imported.json")


def main(binary):
    with empty_instance(binary) as tinyhop:
        release = FROZEN / tinyhop.run("--version").stdout.split()[1]
    release.mkdir(parents=True)
    freeze_database(binary, release)
    freeze_imports(binary, release)
    with Postgres() as postgres:
        freeze_database(binary, release, postgres.start())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
