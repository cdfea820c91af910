"""A schema of its own on a Citus cluster that someone else runs."""

import secrets
import subprocess
from pathlib import Path
from urllib.parse import quote

from postgres import PROGRAMS

CONVERSION = Path(__file__).parents[2] / "deploy/postgresql/citus.sql"


def psql(url, script):
    command = [PROGRAMS / "psql", "-XAtq", "--set=ON_ERROR_STOP=1", url]
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class Citus:
    def __init__(self, coordinator_url, shards=6):
        self.schema = f"tinyhop_test_{secrets.token_hex(4)}"
        options = quote(f"-csearch_path={self.schema},public -ccitus.shard_count={shards}")
        self.url = f"{coordinator_url}{'&' if '?' in coordinator_url else '?'}options={options}"

    def __enter__(self):
        self.sql("CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public")
        self.sql(f"CREATE SCHEMA {self.schema}")
        return self

    def __exit__(self, *failure):
        self.sql(f"DROP SCHEMA {self.schema} CASCADE")

    def sql(self, script):
        return psql(self.url, script)

    def migrate(self, binary):
        command = [binary, "migrate", "up", "--set", f"database.url={self.url}"]
        subprocess.run(command, check=True, capture_output=True)
        return self

    def distribute(self):
        """Returns the URL."""
        self.sql(CONVERSION.read_text())
        return self.url

    def empty(self):
        """As good as new, and much quicker. Returns the URL."""
        self.sql(
            """SELECT 'DELETE FROM ' || tablename FROM pg_tables WHERE schemaname = current_schema()
                 AND tablename NOT IN ('tinyhop_migrations', 'visit_fold') \\gexec
               UPDATE visit_fold SET folded_through = 0, touched_at = NULL"""
        )
        return self.url
