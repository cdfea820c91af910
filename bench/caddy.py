"""A baseline for TLS: Caddy as a proxy. It contacts nothing but the server behind it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bench.certificate import NAME, Certificate
from bench.load import CONNECTIONS
from bench.rig import Rig, scratch_folder
from bench.server import Server, free_port, run_server

CONFIG = """
{{
  admin off
  auto_https off
  ocsp_stapling off
  servers {{
    protocols h1 h2
  }}
}}
https://{name}:{port} {{
  bind 127.0.0.1
  tls "{certificate.chain}" "{certificate.key}"
  reverse_proxy 127.0.0.1:{upstream} {{
    transport http {{
      keepalive_idle_conns_per_host {connections}
    }}
  }}
}}
"""


@contextmanager
def serve(rig: Rig, upstream: Server, certificate: Certificate) -> Iterator[Server]:
    port = free_port()
    with scratch_folder() as folder:
        config, log = folder / "Caddyfile", folder / "log"
        config.write_text(
            CONFIG.format(
                name=NAME,
                port=port,
                certificate=certificate,
                upstream=upstream.port,
                connections=CONNECTIONS,
            )
        )
        command = rig.on_server_core("/usr/bin/caddy", "run", "--config", config)

        def port_once_ready() -> int | None:
            return port if "serving initial configuration" in log.read_text() else None

        # Caddy keeps its state under HOME.
        with run_server(command, log, port_once_ready, {"HOME": str(folder)}) as server:
            yield server
