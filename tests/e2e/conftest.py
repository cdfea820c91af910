from pathlib import Path

import pytest
from chromium import Chromium
from citus import Citus
from daemons import Redis
from firefox import Firefox
from harness import Tinyhop
from pebble import Pebble
from postgres import Postgres
from web_app import App, add_user

STORES = {"sqlite", "postgres"}
BROWSERS = {"chromium": Chromium, "firefox": Firefox}


def pytest_addoption(parser):
    parser.addoption("--binary", default="build/release/tinyhop", help="the tinyhop to test")
    parser.addoption("--store", default="sqlite", choices=sorted(STORES), help="its database")
    parser.addoption("--browser", default="chromium", choices=sorted(BROWSERS))
    parser.addoption("--deep", action="store_true", help="include the tests marked deep")
    parser.addoption("--kill-rounds", default=3, type=int, help="crashes under write load")
    parser.addoption("--citus", help="a coordinator's URL, to hold the tests' databases")
    parser.addoption("--spare-worker", help="HOST:PORT of a node to add to that cluster")


def pytest_collection_modifyitems(config, items):
    """Deselects the tests that are marked for another store, or for the deep tier."""
    others = STORES - {config.getoption("--store")}
    if not config.getoption("--deep"):
        others.add("deep")
    foreign = [item for item in items if any(map(item.get_closest_marker, others))]
    config.hook.pytest_deselected(items=foreign)
    items[:] = [item for item in items if item not in foreign]


@pytest.fixture(scope="session")
def binary(request):
    return Path(request.config.getoption("--binary")).resolve()


@pytest.fixture(scope="session")
def shared_postgres():
    """A server for the tests that leave it running."""
    with Postgres() as server:
        yield server.start()


@pytest.fixture(scope="session")
def shared_citus(pytestconfig, binary):
    with Citus(pytestconfig.getoption("--citus")) as cluster:
        cluster.migrate(binary).distribute()
        yield cluster


@pytest.fixture
def primary():
    """A server for a test that stops it."""
    with Postgres() as server:
        yield server.start()


@pytest.fixture
def redis():
    with Redis() as server:
        yield server.start()


@pytest.fixture
def pebble():
    """Not yet started, so that a test can set how it behaves."""
    with Pebble() as authority:
        yield authority


@pytest.fixture
def store_settings(request):
    """The settings that give this test a database of its own."""
    if request.config.getoption("--store") == "sqlite":
        yield {}
        return
    if request.config.getoption("--citus"):
        yield {"database.url": request.getfixturevalue("shared_citus").empty()}
        return
    server = request.getfixturevalue("shared_postgres")
    name = server.create_database()
    yield {"database.url": server.url(name)}
    server.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def tinyhop(binary, tmp_path, store_settings):
    """The binary in an empty folder, with no database and no server yet."""
    with Tinyhop(binary, tmp_path) as instance:
        instance.settings |= store_settings
        yield instance


@pytest.fixture
def server(tinyhop):
    """Running with default settings."""
    return tinyhop.start()


@pytest.fixture
def ana(server):
    return server.user("ana")


@pytest.fixture
def bob(server):
    return server.user("bob")


@pytest.fixture
def admin(server):
    """A client of the admin listener."""
    return server.user("root", admin=True)


@pytest.fixture(scope="session")
def browser_kind(pytestconfig):
    return BROWSERS[pytestconfig.getoption("--browser")]


@pytest.fixture(scope="session")
def webdriver(browser_kind):
    with browser_kind.start() as driver:
        yield driver


@pytest.fixture
def browser(browser_kind, webdriver, tinyhop, tmp_path):
    """Depends on `tinyhop` so as to leave its pages before the server stops."""
    with browser_kind(webdriver, tmp_path / "downloads") as instance:
        yield instance


@pytest.fixture
def app(server, browser):
    """The web application, with ana signed in."""
    add_user(server, "ana")
    return App(browser, server.public, "ana")


@pytest.fixture
def admin_app(server, browser):
    """The web application on the admin listener, with root signed in."""
    add_user(server, "root", "--admin")
    return App(browser, server.admin, "root")
