"""Databases that a released tinyhop wrote, and the questions whose answers must never change.

tests/frozen/VERSION/ is made once by freeze.py and never edited. It holds:

  ENGINE.gz      the database: SQLite's file, or the output of pg_dump
  ENGINE.json    each question, with the answer that the released binary gave
  backup.gz      what `tinyhop backup` made of the SQLite database
  export.FORMAT  what `tinyhop export` made of it
  imported.json  the links that the released binary made of each export"""

import csv
import gzip
import io
import json
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from harness import Tinyhop, eventually
from postgres import psql

FROZEN = Path(__file__).parents[1] / "frozen"

# Stands for a value that differs from run to run, such as a new token.
ANYTHING = "(anything)"


class Receiver(ThreadingHTTPServer):
    """Takes every webhook's events as their proxy, so that a frozen URL needs no fixed port."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.requests.append((self.headers, body))
            self.send_response(self.server.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.status = 204
        self.requests = []


class InThePast(Tinyhop):
    """Runs at a chosen time, so that nothing frozen ever expires."""

    def __init__(self, binary, folder, settings, now):
        super().__init__(binary, folder)
        self.settings |= settings
        self.set_clock(now)

    def __enter__(self):
        self.receiver = Receiver()
        Thread(target=self.receiver.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *failure):
        with self.receiver:
            try:
                super().__exit__(*failure)
            finally:
                self.receiver.shutdown()

    def set_clock(self, now):
        """For the processes that start from here on."""
        self.offset = round(datetime.fromisoformat(now).timestamp() - time.time())

    def environment(self):
        [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
        return super().environment() | {
            "LD_PRELOAD": str(library),
            "FAKETIME": f"{self.offset:+}",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "http_proxy": f"http://127.0.0.1:{self.receiver.server_port}",
            "no_proxy": "",
            "NO_PROXY": "",
        }


def thaw(archive, tinyhop):
    """Fills the instance's empty database."""
    content = gzip.decompress(archive.read_bytes())
    if url := tinyhop.settings.get("database.url"):
        psql(url, content.decode())
    else:
        (tinyhop.folder / "tinyhop.db").write_bytes(content)


def parsed(text, kind):
    """A body as values, so that a later version may add fields and columns."""
    if kind in ("jsonl", "x-ndjson"):
        return [json.loads(line) for line in text.split("\n") if line]
    if kind == "csv":
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    return json.loads(text) if kind.endswith("json") else None


def answer(server, question):
    """A question is a command's arguments, or a request."""
    if "command" in question:
        return parsed(server.run(*question["command"]).stdout, "jsonl")
    client = server.admin if question["path"].startswith("/api/v1/admin/") else server.public
    reply = client.send(
        question.get("method", "GET"), question["path"], question.get("body"), question["headers"]
    )
    body = parsed(reply.body.decode(), reply.headers.get_content_subtype()) if reply.body else None
    if reply.status >= 400 and body:
        body = {"type": body["type"]}  # The wording is free to change.
    return {"status": reply.status, "location": reply.location, "body": body}


def await_queues(server):
    """Until the server has done all the work that was waiting in the database."""
    queues = "visit_journal", "visit_moves", "link_search_backlog", "webhook_messages"
    eventually(lambda: not any(server.count(table) for table in queues), timeout=60, pause=0.1)


def link_events(server):
    """Those that were delivered, once each."""
    by_id = {headers["webhook-id"]: json.loads(body) for headers, body in server.receiver.requests}
    events = [event for event in by_id.values() if event["type"].startswith("link.")]
    return sorted(events, key=lambda event: (event["data"]["code"], event["type"]))


def imported(tinyhop, file, commands):
    """The links that an empty database has after the commands and the import."""
    for command in commands:
        tinyhop.run(*command)
    tinyhop.run("import", file)
    return parsed(tinyhop.run("export").stdout, "jsonl")


def narrowed(actual, expected):
    """`actual` without the fields that `expected` lacks or leaves open."""
    if expected == ANYTHING:
        return ANYTHING
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: narrowed(actual[key], expected[key]) for key in expected if key in actual}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(narrowed, actual, expected))
    return actual
