"""The Lua scripts by themselves, where a test can choose the time and the order of events."""

import random
from pathlib import Path

import pytest
from seed import SEED

SCRIPTS = Path(__file__).parents[2] / "src/infra/redis/scripts"
DONE = [b"done"]

pytestmark = pytest.mark.sqlite  # They need no database, so once is enough.


@pytest.fixture
def run(redis):
    def run_script(name, keys, *arguments):
        return redis.client.register_script((SCRIPTS / f"{name}.lua").read_text())(keys, arguments)

    return run_script


@pytest.fixture
def decide(redis, run):
    """Each charge is a book, a subject, a mechanism, a limit, a window, a refill and a cost."""

    def decide_at(now, *charges, action="spend"):
        # To the script, the server's time has jumped back, so its clock stays at `now`.
        redis.client.hset("clock", mapping={"wall": 2**50, "now": now})
        words = [word for charge in charges for word in charge[1:]]
        return run("limits", ["clock", *(charge[0] for charge in charges)], action, *words)

    return decide_at


def test_the_window_agrees_with_a_list_of_everything_admitted(decide):
    choices, now, admitted = random.Random(SEED), 0, []
    for _ in range(500):
        now += choices.choice([0, 0, 1, 250, 499, 500])
        cost = choices.randint(1, 4)
        charge = ("book", "one", "window", 7, 1000, 0, cost)
        admitted = [at for at in admitted if at + 1000 > now]
        excess = len(admitted) + cost - 7
        if choices.random() < 0.15:
            assert decide(now, charge, action="refund") == DONE
            admitted = admitted[:-cost]
        elif excess > 0:
            wait = admitted[excess - 1] + 1000 - now
            assert decide(now, charge) == [b"refused", 1, 7, 7 - len(admitted), wait]
        else:
            assert decide(now, charge) == DONE
            admitted += [now] * cost


def test_a_bucket_refills_at_its_rate_and_holds_no_more_than_its_size(decide):
    def take(now, cost, **options):
        return decide(now, ("book", "one", "bucket", 100, 10_000, 10, cost), **options)

    assert take(0, 100) == DONE
    assert take(250, 5) == [b"refused", 1, 100, 2, 250]
    assert take(500, 5) == DONE
    assert [take(500, 3, action="refund"), take(500, 3)] == [DONE, DONE]
    assert take(10**6, 100) == DONE
    assert take(10**6, 1) == [b"refused", 1, 100, 0, 100]


def test_steady_use_raises_an_elastic_limit_and_an_idle_hour_lowers_it(decide):
    def take(minute, cost):
        return decide(minute * 60_000, ("book", "all", "elastic", 100, 60_000, 0, cost))

    assert take(0, 101)[:3] == [b"refused", 1, 100]
    assert [take(minute, 100) for minute in range(70)] == [DONE] * 70
    assert take(70, 201)[:3] == [b"refused", 1, 200]
    assert take(70, 200) == DONE
    assert take(140, 101)[:3] == [b"refused", 1, 100]


def test_a_share_is_four_fifths_of_what_others_have_left(decide):
    def take(now, who, cost, **options):
        whole = ("whole", "all", "elastic", 100, 60_000, 0, cost)
        return decide(now, whole, ("shares", who, "share", 80, 60_000, 0, cost), **options)

    assert take(0, "ana", 80) == DONE
    assert take(1000, "ana", 1) == [b"refused", 2, 80, 0, 59_000]
    assert take(1000, "bob", 17)[:4] == [b"refused", 2, 16, 16]
    assert take(1000, "bob", 21)[:4] == [b"refused", 1, 100, 20]
    assert take(1000, "ana", 50, action="refund") == DONE
    assert take(1000, "bob", 56) == DONE


def test_two_charges_are_spent_together_or_not_at_all(decide):
    brief, long = ("a", "one", "window", 2, 1000, 0, 1), ("b", "one", "window", 1, 5000, 0, 1)
    assert decide(0, brief, long) == DONE
    assert decide(0, brief, long) == [b"refused", 2, 1, 0, 5000]
    assert decide(0, brief) == DONE
    assert decide(0, brief, long)[1] == 2


def test_meters_are_bounded_in_number_and_go_when_blank(redis, decide):
    def take(now, subject):
        return decide(now, ("book", subject, "window", 5, 1000, 0, 1))

    assert [take(0, subject) for subject in range(20)] == [DONE] * 20
    assert [take(1000, "late") for _ in range(5)] == [DONE] * 5
    assert redis.client.hkeys("book") == [b"late"]
    assert redis.client.keys("book:log:*") == [b"book:log:late"]

    redis.client.eval("for n = 1, 1e5 do redis.call('HSET', KEYS[1], n, '') end", 1, "book")
    assert take(1000, "new") == [b"full"]
    assert take(1000, "late")[0] == b"refused"


def test_a_reader_that_a_change_overtook_stores_nothing(redis, run):
    def claim(lease):
        return run("claim_entries", ["mark", "entry"], "g", 1, lease, 60_000)

    redis.client.set("mark", "g 1 0 0")
    assert [claim("~slow"), claim("~second")] == [[None], [b"~slow"]]
    assert run("advance_mark", ["mark", "entry"], "g 1 0 0", "g 2 0 0") == 1
    assert claim("~quick") == [None]
    run("fill_entries", ["entry"], "~slow", "stale", 60_000)
    run("fill_entries", ["entry"], "~quick", "fresh", 60_000)
    assert run("advance_mark", ["mark", "entry"], "g 1 0 0", "g 2 0 0") == 0
    assert claim("~third") == [b"fresh"]


def test_a_spill_takes_no_batch_past_a_gap_or_past_its_share(redis, run):
    keys = ["sizes", "spill"]
    assert run("park_clicks", keys, "writer", 0, 1, "a", 2, "b") == b"done"
    assert run("park_clicks", keys, "writer", 3, 4, "d") == b"moved"
    redis.client.hset("sizes", "another", 256 << 20)
    assert run("park_clicks", keys, "writer", 2, 3, "c") == b"full"
    assert run("oldest_clicks", ["spill"], 100) == [[b"a", b"1"], [b"b", b"2"]]
