"""Times every route, page and command on 10,000 links and on many, and prints a Markdown table,
steepest first. Exits with 1 if something takes both three times as long and 10 ms longer,
unless it must read all of a tag."""

import argparse
import re
import secrets
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bench import links, postgresql, reports, speed
from bench.report import number
from bench.rig import ROOT, BenchError, Rig, scratch_folder, two_cores
from bench.tinyhop import Tinyhop
from bench.tour import Tour
from tests.e2e.postgres import psql

FEW_LINKS = 10_000
ROUNDS = 3
READS_A_WHOLE_TAG = re.compile(r"tag=\w+&sort=clicks|/stats\?.*tag=")


@contextmanager
def stocked(rig: Rig, count: int, store: str) -> Iterator[Tinyhop]:
    with links.stocked(rig, count) as source:
        if store == "sqlite":
            yield source
            return
        with postgresql.fresh_database(rig) as url, scratch_folder() as folder:
            source.run("copy", "--to", url)
            instance = postgresql.OnPostgres(rig, folder, url)
            instance.finish_indexing()
            psql(url, "VACUUM ANALYZE")
            yield instance


def milliseconds(instance: Tinyhop) -> dict[str, float]:
    admin = "admin" + secrets.token_hex(5)
    instance.run("user", "add", admin, "--admin")
    keys = {
        False: instance.run("key", "create", "bench"),
        True: instance.run("key", "create", admin),
    }
    with speed.serve_counted(instance, links.listing(reports.VISITED_LINKS)) as (_, load):
        load.visit_each()
    with instance.serve() as server:
        tour = Tour(instance, {False: server.port, True: instance.port("admin")}, keys)
        for _ in range(ROUNDS):
            tour.go_round()
    return {work: 1000 * statistics.median(times) for work, times in tour.times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev survey", description=__doc__)
    parser.add_argument("--links", type=int, default=10_000_000, help="default: 10 million")
    parser.add_argument("--store", choices=["sqlite", "postgres"], default="sqlite")
    arguments = parser.parse_args()
    results = []
    try:
        rig = replace(Rig(ROOT / "build/release", 1, *two_cores()), pinned=False)
        for count in FEW_LINKS, max(arguments.links, FEW_LINKS):
            with stocked(rig, count, arguments.store) as instance:
                results.append(milliseconds(instance))
    except BenchError as error:
        print(f"survey: {error}", file=sys.stderr)
        return 2

    few, many = results
    print(f"| Work | {FEW_LINKS:,} links | {arguments.links:,} links |\n|---|---|---|")
    for work in sorted(few, key=lambda work: few[work] - many[work]):
        print(f"| `{work}` | {number(few[work])} ms | {number(many[work])} ms |")
    flat = (work for work in few if not READS_A_WHOLE_TAG.search(work))
    return int(any(many[work] > max(3 * few[work], few[work] + 10) for work in flat))


if __name__ == "__main__":
    sys.exit(main())
