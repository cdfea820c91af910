"""All that a released version stored opens whole. frozen.py says what is kept, and where."""

import base64
import hmac
import json

import pytest
from harness import eventually
from frozen import FROZEN, InThePast, answer, await_queues, imported, link_events, narrowed, thaw

# The address sanitizer cannot run with the library that sets the clock.
pytestmark = pytest.mark.slow


@pytest.fixture(params=sorted(FROZEN.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def open_with(binary, tmp_path, store_settings):
    """Gives the facts in a frozen file, and an instance that has their settings and time."""

    def opened(file):
        facts = json.loads(file.read_text())
        return facts, InThePast(binary, tmp_path, facts["settings"] | store_settings, facts["now"])

    return opened


def assert_answers_as_released(server, facts):
    await_queues(server.start())
    assert narrowed(link_events(server), facts["events"]) == facts["events"]
    headers, body = server.receiver.requests[0]
    key = base64.b64decode(facts["webhook_secret"].removeprefix("whsec_"))
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
    assert headers["webhook-signature"] == "v1," + signature

    for question, expected in facts["answers"]:
        assert narrowed(answer(server, question), expected) == expected, question


def test_a_released_database_gives_the_released_answers(release, open_with, pytestconfig):
    engine = pytestconfig.getoption("--store")
    facts, tinyhop = open_with(release / f"{engine}.json")
    with tinyhop:
        thaw(release / f"{engine}.gz", tinyhop)
        assert_answers_as_released(tinyhop, facts)


def test_released_links_are_found_by_their_rules_targets(release, open_with, pytestconfig):
    engine = pytestconfig.getoption("--store")
    _, tinyhop = open_with(release / f"{engine}.json")
    with tinyhop:
        thaw(release / f"{engine}.gz", tinyhop)
        admin = tinyhop.start().user("another", admin=True)
        eventually(lambda: tinyhop.count("outdated_links") == 0)
        ruled = next(x for x in admin.get("/api/v1/admin/links").json["links"] if x["rules"])
        found = admin.get("/api/v1/admin/links", params={"q": ruled["rules"][0]["url"]}).json
        assert ruled["code"] in [link["code"] for link in found["links"]]


@pytest.mark.sqlite
def test_a_released_backup_gives_the_released_answers(release, open_with):
    facts, tinyhop = open_with(release / "sqlite.json")
    with tinyhop:
        thaw(release / "backup.gz", tinyhop)
        assert_answers_as_released(tinyhop, facts)


@pytest.mark.postgres
def test_a_released_sqlite_database_gives_the_released_answers_on_postgresql(release, open_with):
    facts, tinyhop = open_with(release / "sqlite.json")
    with tinyhop:
        url = tinyhop.settings.pop("database.url")
        thaw(release / "sqlite.gz", tinyhop)
        tinyhop.run("migrate", "up")
        tinyhop.run("copy", "--to", url)
        tinyhop.settings["database.url"] = url
        assert_answers_as_released(tinyhop, facts)


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_a_released_export_imports_as_it_did(release, open_with, kind):
    facts, tinyhop = open_with(release / "imported.json")
    with tinyhop:
        links = imported(tinyhop, release / f"export.{kind}", facts["commands"])
    assert narrowed(links, facts[kind]) == facts[kind]
