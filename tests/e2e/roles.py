"""The three roles of deploy/postgresql, on a server that gives no superuser."""

import os
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from postgres import Postgres

SCRIPTS = Path(__file__).parents[2] / "deploy/postgresql"


def url_for(cluster, role):
    return cluster.url("tinyhop", f"tinyhop_{role}")


def sql_as(cluster, role, script):
    return cluster.sql(script, "tinyhop", f"tinyhop_{role}")


def create_roles(cluster):
    passwords = {f"{role}_PASSWORD": cluster.password for role in ("OWNER", "ADMIN", "SERVER")}
    with patch.dict(os.environ, passwords):
        cluster.sql((SCRIPTS / "roles.sql").read_text(), user="customer")


@contextmanager
def cluster_with_roles():
    with Postgres({"password_encryption": "scram-sha-256"}) as cluster:
        rights = "LOGIN CREATEROLE CREATEDB NOINHERIT"
        cluster.start().sql(f"CREATE ROLE customer {rights} PASSWORD '{cluster.password}'")
        create_roles(cluster)
        yield cluster
