"""On a real Citus cluster. Its name keeps it out of the ordinary run: see `./dev citus`."""

import time
from threading import Event

import pytest
from citus import Citus
from client import link_path
from harness import Tinyhop, at_once, eventually
from released import Released, released_script, upgrade_under_load
from traffic import Traffic, stock, targets
from wire import Wire

UNLIMITED = {"limits.enabled": "false"}


@pytest.fixture
def cluster(pytestconfig):
    with Citus(pytestconfig.getoption("--citus")) as schema:
        yield schema


@pytest.fixture
def store_settings(cluster, binary):
    """Not distributed yet."""
    return {"database.url": cluster.migrate(binary).url}


def test_one_step_converts_a_database_that_is_in_use(tinyhop, cluster):
    ana = tinyhop.start(UNLIMITED).user("ana")
    links = stock(ana, 300)
    tinyhop.stop()
    cluster.distribute()
    cluster.distribute()

    left_out = f"""SELECT tablename FROM pg_tables WHERE schemaname = '{cluster.schema}'
                   EXCEPT SELECT table_name::text FROM citus_tables"""
    assert cluster.sql(left_out) == ""
    assert Wire(tinyhop.start().public).locations(list(links)) == list(links.values())
    tinyhop.user("bob").shorten("https://example.com/after")


def test_a_released_database_is_upgraded_and_its_new_tables_are_placed(binary, tmp_path, cluster):
    with Tinyhop(binary, tmp_path) as tinyhop:
        tinyhop.settings |= UNLIMITED | {"database.url": cluster.url}
        with Released(tinyhop) as old:
            old.run("migrate", "up")
            cluster.sql(released_script("citus.sql"))
            cluster.sql(
                """CREATE TABLE small (id BIGINT PRIMARY KEY);
                   CREATE TABLE large (link_id BIGINT PRIMARY KEY);
                   COMMENT ON TABLE large IS 'distributed by link_id beside links'"""
            )
            upgrade_under_load(
                old, tinyhop, lambda status: tinyhop.run("migrate", "up", status=status)
            )

    def place(table):
        columns = "citus_table_type, colocation_id"
        return cluster.sql(f"SELECT {columns} FROM citus_tables WHERE table_name::text = '{table}'")

    assert (place("small"), place("large")) == (place("accounts"), place("links"))


def test_copy_fills_a_database_that_is_distributed_already(tinyhop, cluster):
    ana = tinyhop.start({"database.url": "sqlite:tinyhop.db"}).user("ana")
    links = stock(ana, 1200)
    tinyhop.stop()
    tinyhop.run("copy", "--to", cluster.distribute())
    tinyhop.start({"database.url": cluster.url})
    assert Wire(tinyhop.public).locations(list(links)) == list(links.values())
    tinyhop.user("bob").shorten("https://example.com/after")


def test_text_is_indexed_and_found_across_shards(tinyhop, cluster):
    cluster.distribute()
    ana = tinyhop.start(UNLIMITED).user("ana")
    root = tinyhop.user("root", admin=True)
    stock(ana, 6000)  # Enough for a search to take a sample first.
    ana.shorten("https://example.com/needle", code="page")

    def found(text):
        eventually(lambda: cluster.sql("SELECT count(*) FROM link_search_backlog") == "0")
        page = root.get("/api/v1/admin/links", params={"q": text}).expect(200)
        return [link["code"] for link in page["links"]]

    assert found("needle") == ["page"]
    ana.patch(link_path("page"), {"url": "https://example.com/thread"}).expect(200)
    assert (found("needle"), found("thread")) == ([], ["page"])


def test_an_exact_hit_reads_one_shard(tinyhop, cluster):
    cluster.distribute()
    lookup = "EXPLAIN SELECT indexed_target FROM codes WHERE domain = '' AND code IN ({})"
    assert "Task Count: 1\n" in cluster.sql(lookup.format("'a'"))
    assert "Task Count: 2\n" in cluster.sql(lookup.format("'a', 'b', 'a', 'a'"))


def test_an_edit_leaves_no_old_target_in_another_instances_cache(tinyhop, cluster):
    cluster.distribute()
    ana = tinyhop.start(UNLIMITED).user("ana")
    other = tinyhop.another().start()
    ana.shorten("https://example.com/", code="hot")
    done = Event()

    def edit():
        try:
            for number in range(150):
                url = f"https://example.com/{number}"
                ana.patch(link_path("hot"), {"url": url}).expect(200)
                eventually(lambda: other.public.visit("hot").location == url)
        finally:
            done.set()

    def keep_it_cached():
        wire = Wire(other.public)
        while not done.is_set():
            wire.locations(["hot"])

    at_once(2, lambda n: edit() if n else keep_it_cached())


def test_adding_a_worker_and_rebalancing_under_load_loses_nothing(tinyhop, cluster, pytestconfig):
    spare = pytestconfig.getoption("--spare-worker")
    assert spare, "give --spare-worker HOST:PORT, or leave this test out with -k 'not rebalancing'"
    node = "'{}', {}".format(*spare.rsplit(":", 1))
    moved = f"""SELECT count(*) FROM citus_shards
                WHERE table_name = 'codes'::regclass AND (nodename, nodeport) = ({node})"""
    cluster.distribute()
    # Without a cache, every redirect reads a shard.
    ana = tinyhop.start(UNLIMITED | {"cache.size": "0"}).user("ana")
    try:
        with Traffic(ana, stock(ana, 5000), pause=0.01) as traffic:
            traffic.await_creations(20)
            started = time.monotonic()
            cluster.sql(f"SELECT citus_add_node({node})")
            cluster.sql("SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count')")
            print(
                f"moved {cluster.sql(moved)} shards of codes in {time.monotonic() - started:.0f} s"
            )
            traffic.await_creations(20)
        print(f"{len(traffic.links)} links, {traffic.clicks.total()} redirects")

        assert int(cluster.sql(moved)) > 0
        assert traffic.failures == []
        assert targets(tinyhop.public, traffic.links) == traffic.links
        tinyhop.stop()
        assert int(cluster.sql("SELECT sum(clicks) FROM link_totals")) == traffic.clicks.total()
    finally:
        cluster.sql(f"SELECT citus_drain_node({node}, shard_transfer_mode => 'block_writes')")
        cluster.sql(f"SELECT citus_remove_node({node})")
