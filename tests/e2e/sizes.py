"""Prints the sizes that docs/scaling.md is worked out from. Its name keeps it out of CI."""

import sqlite3
from contextlib import closing

from citus import psql
from harness import eventually
from traffic import stock
from wire import Wire

LINKS = 50_000
BACKLOG = "SELECT count(*) FROM link_search_backlog"
PATH = "2027/articles/a-headline-of-ordinary-length?utm_source=newsletter&utm_c=12"  # 100 in all.


def bytes_by_table(tinyhop):
    """With indexes, and without the tables that are emptied as they fill."""
    if url := tinyhop.settings.get("database.url"):
        eventually(lambda: psql(url, BACKLOG) == "0", timeout=60)
        rows = psql(
            url,
            """VACUUM; SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables""",
        )
        sizes = {name: int(size) for name, size in (row.split("|") for row in rows.split())}
    else:
        with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database:
            eventually(lambda: database.execute(BACKLOG).fetchone() == (0,), timeout=60)
            query = """SELECT tbl_name, sum(pgsize)
                       FROM dbstat JOIN sqlite_schema USING (name) GROUP BY tbl_name"""
            sizes = dict(database.execute(query))
    queues = "changes", "link_search_backlog", "visit_journal"
    return {name: size for name, size in sizes.items() if name not in queues}


def print_growth(title, before, after):
    each = {name: round((after[name] - before[name]) / LINKS) for name in after}
    print(f"{title}: {sum(each.values())} bytes", {name: n for name, n in each.items() if n})


def test_bytes_per_link_and_per_lone_click(tinyhop):
    ana = tinyhop.start({"limits.enabled": "false"}).user("ana")
    empty = bytes_by_table(tinyhop)
    links = stock(ana, LINKS, prefix=PATH)
    stocked = bytes_by_table(tinyhop)
    print_growth("a link", empty, stocked)

    assert Wire(tinyhop.public).locations(list(links)) == list(links.values())
    tinyhop.stop()
    print_growth("a link's only click of a day", stocked, bytes_by_table(tinyhop))
