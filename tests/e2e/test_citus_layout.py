"""What can be known of deploy/postgresql/citus.sql without a cluster."""

import pytest
from citus import CONVERSION, psql

pytestmark = pytest.mark.postgres


@pytest.fixture
def ask(tinyhop):
    """Runs a query that can see the script's table `layout`."""
    tinyhop.run("migrate", "up")
    layout, _ = CONVERSION.read_text().split("DO $$")
    return lambda query: psql(tinyhop.settings["database.url"], layout + query).split()


def test_every_comment_on_a_table_names_a_column_and_a_table_that_exist(ask):
    assert ask("SELECT distributed_by FROM layout WHERE name = 'codes'") == ["code"]
    wrong = """SELECT name FROM layout WHERE obj_description(to_regclass(name)) IS NOT NULL AND (
                 NOT EXISTS (SELECT FROM pg_attribute
                             WHERE attrelid = to_regclass(name) AND attname = distributed_by)
                 OR beside NOT IN (SELECT name FROM layout
                                   WHERE distributed_by IS NOT NULL AND beside IS NULL))"""
    assert ask(wrong) == []


def test_every_unique_key_holds_its_tables_distribution_column(ask):
    lacking = """SELECT indexrelid::regclass
                 FROM layout JOIN pg_index ON indrelid = to_regclass(name) AND indisunique
                 WHERE distributed_by IS NOT NULL AND NOT EXISTS (
                   SELECT FROM pg_attribute
                   WHERE attrelid = indrelid AND attname = distributed_by
                     AND attnum = ANY (indkey[0:indnkeyatts - 1]))"""
    assert ask(lacking) == []


def test_every_table_has_the_primary_key_that_moving_it_under_load_needs(ask):
    lacking = """SELECT name FROM layout WHERE NOT EXISTS (
                   SELECT FROM pg_index WHERE indrelid = to_regclass(name) AND indisprimary)"""
    assert ask(lacking) == []
