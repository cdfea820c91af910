"""The files in deploy/monitoring, run by a real Prometheus and a real Alertmanager."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest
import yaml
from harness import eventually
from monitoring import receiver, running, watching_canary
from postgres import free_port

pytestmark = [pytest.mark.slow, pytest.mark.sqlite]

ROOT = Path(__file__).parents[2]
FILES = ROOT / "deploy/monitoring"
RULES = yaml.safe_load((FILES / "alerts.yml").read_text())["groups"][0]["rules"]


def fetch(url):
    """The JSON at `url`, or None while nothing is ready to give it."""
    try:
        with urlopen(url, timeout=60) as reply:
            return json.load(reply)
    except OSError:
        return None


def test_each_alert_fires_when_it_should_and_has_a_remedy():
    subprocess.run(["promtool", "test", "rules", FILES / "alerts_test.yml"], check=True)
    for rule in RULES:
        assert rule["alert"] in (FILES / "alerts_test.yml").read_text()
        assert f"`{rule['alert']}`" in (ROOT / "docs/operations.md").read_text()


def test_prometheus_scrapes_and_every_query_of_the_dashboard_finds_data(tinyhop, tmp_path):
    server = tinyhop.start(
        {"generator.type": "pool", "limits.lookups_per_minute": 1, "visits.flush_interval": "50ms"}
    )
    server.user("ana")
    for _ in range(2):
        server.public.get("/api/v1/resolve/nothing")
    queries = [
        target["expr"].replace("$instance", ".*").replace("$__rate_interval", "1m")
        for panel in json.loads((FILES / "dashboard.json").read_text())["panels"]
        for target in panel["targets"]
    ]
    # The metrics that the alerts read must exist too. This server has no Redis, TLS or backups,
    # whose own tests read theirs.
    alerted = {
        name for rule in RULES for name in re.findall(r"(?:tinyhop|http_server)_\w+", rule["expr"])
    }
    queries += [
        name for name in alerted if not re.match("tinyhop_(redis|certificate|backup)_", name)
    ]
    assert len(queries) > 25

    address = f"127.0.0.1:{free_port()}"
    with watching_canary(server, server.key("ana")) as canary:
        config = yaml.safe_load((FILES / "prometheus.yml").read_text())
        config |= {"global": {"scrape_interval": "200ms"}, "alerting": {}}
        config["rule_files"] = [str(FILES / name) for name in config["rule_files"]]
        for job, url in zip(config["scrape_configs"], [server.admin.origin, canary], strict=True):
            job["static_configs"] = [{"targets": [urlsplit(url).netloc]}]
        (tmp_path / "prometheus.yml").write_text(yaml.dump(config))

        def finds_data(query):
            reply = fetch(f"http://{address}/api/v1/query?{urlencode({'query': query})}")
            return reply and any(row["value"][1] != "NaN" for row in reply["data"]["result"])

        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        with running("prometheus", *options, f"--web.listen-address={address}", cwd=tmp_path):
            for query in ["sum(up) == 2", *queries]:
                print(query)
                eventually(lambda: finds_data(query), timeout=60)


def test_alertmanager_opens_a_ticket_for_tinyhops_alerts_only(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with receiver() as tracker:
        config = yaml.safe_load((FILES / "alertmanager.yml").read_text())
        config["route"]["group_wait"] = config["route"]["routes"][0]["group_wait"] = "0s"
        [_, tickets] = config["receivers"]
        tickets["webhook_configs"][0]["url"] = tracker.url
        (tmp_path / "alertmanager.yml").write_text(yaml.dump(config))

        options = ["--config.file=alertmanager.yml", "--storage.path=data"]
        options += [f"--web.listen-address={address}", "--cluster.listen-address="]
        with running("prometheus-alertmanager", *options, cwd=tmp_path):
            eventually(lambda: fetch(f"http://{address}/api/v2/status"), timeout=60)
            add = ["amtool", f"--alertmanager.url=http://{address}", "alert", "add"]
            subprocess.run([*add, "SomethingElse"], check=True)
            for rule in RULES:
                labels = [f"{name}={value}" for name, value in rule["labels"].items()]
                subprocess.run([*add, rule["alert"], *labels], check=True)
            eventually(lambda: len(tracker.received) >= len(RULES), timeout=60)

    opened = [json.loads(body)["groupLabels"]["alertname"] for *_, body in tracker.received]
    assert sorted(opened) == sorted(rule["alert"] for rule in RULES)
