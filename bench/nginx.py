"""The baseline for redirects: one nginx process with every link in a static map, and no log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.certificate import Certificate
from bench.rig import Rig, scratch_folder
from bench.server import Server, free_port, run_server

CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 4096; }}
http {{
  access_log off;
  client_body_temp_path .;
  fastcgi_temp_path .;
  proxy_temp_path .;
  scgi_temp_path .;
  uwsgi_temp_path .;
  keepalive_requests 1000000000;
  map_hash_max_size 262144;
  map_hash_bucket_size 256;
  map $uri $target {{
{entries}
  }}
  server {{
    {listen}
    if ($target) {{ return 302 $target; }}
    return 404;
  }}
}}
"""
PLAIN = "listen 127.0.0.1:{port} backlog=4096;"
TLS = """
    listen 127.0.0.1:{port} ssl backlog=4096;
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_certificate "{certificate.chain}";
    ssl_certificate_key "{certificate.key}";
"""


@contextmanager
def serve(rig: Rig, listing: Path, certificate: Certificate | None = None) -> Iterator[Server]:
    links = (line.split("\t") for line in listing.read_text().splitlines())
    entries = "\n".join(f'/{code} "{target}";' for code, target in links)
    port = free_port()
    listen = (TLS if certificate else PLAIN).format(port=port, certificate=certificate)
    with scratch_folder() as folder:
        (folder / "nginx.conf").write_text(CONFIG.format(entries=entries, listen=listen))
        command = rig.on_server_core(
            "/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"
        )

        def port_once_ready() -> int | None:
            # nginx writes this file after it has bound its port.
            return port if (folder / "nginx.pid").exists() else None

        with run_server(command, folder / "log", port_once_ready) as server:
            yield server
