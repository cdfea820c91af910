"""What the tests ask of tinyhop however it was installed."""

import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def launcher(folder, *command):
    """A program that the harness can take for the binary."""
    script = folder / "launch"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    script.chmod(0o755)
    return script


def serves_links_and_pages(server):
    ana = server.user("ana")
    ana.shorten("https://bücher.example/", code="books")
    assert ana.visit("books").location == "https://xn--bcher-kva.example/"
    for zone in "Asia/Kathmandu", "Asia/Calcutta", "Europe/Kiev":
        ana.get("/api/v1/links/books/stats", params={"tz": zone}).expect(200)
    home = server.public.send("GET", "/", headers={"Accept": "text/html"})
    assets = re.findall(r'(?:href|src)="(/_/[^"]+\.(?:css|js)[^"]*)"', home.body.decode())
    assert home.status == 200 and assets
    assert {server.public.send("GET", asset).status for asset in assets} == {200}
    server.settings["server.listen"] = server.public.origin.removeprefix("http://")
    server.run("healthcheck")


def converts_encodings(server, file, seen_as):
    for encoding in "windows-1252", "utf-16", "cp932", "gbk", "big5", "cp949", "macintosh":
        file.write_bytes("url\nhttps://example.com/\n".encode(encoding))
        server.run("import", seen_as, "--encoding", encoding)
