"""Real Redis and nginx servers on loopback, run from the files in deploy/."""

import http.client
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import redis
from client import Client
from harness import eventually
from postgres import free_port

DEPLOY = Path(__file__).parents[2] / "deploy"


class Daemon:
    """A server in a folder of its own, which its `with` block removes."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tinyhop-daemon-"))
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        if self.process:
            self.resume()
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log)
        eventually(lambda: self.process.poll() is not None or self.is_ready(), timeout=60)
        assert self.process.poll() is None, self.log()
        return self

    def stop(self, how=signal.SIGTERM):
        process, self.process = self.process, None
        process.send_signal(how)
        process.wait(timeout=60)

    def kill(self):
        self.stop(signal.SIGKILL)

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def make_certificate(self):
        """tinyhop.pem and tinyhop.key, for 127.0.0.1."""
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tinyhop.key"
        name = "-subj /CN=tinyhop -addext subjectAltName=IP:127.0.0.1 -out tinyhop.pem"
        command = f"openssl req -x509 {key} {name}".split()
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def log(self):
        return (self.folder / "log").read_text()


class Redis(Daemon):
    # What tinyhop logs of it.
    UP = "connected to Redis"
    DOWN = "Redis is unavailable; carrying on without it"

    def __init__(self):
        super().__init__()
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis("127.0.0.1", self.port)

    def command(self):
        place = ["--port", str(self.port), "--dir", self.folder]
        return ["redis-server", DEPLOY / "redis.conf", *place]

    def is_ready(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False

    def keys(self, pattern):
        return self.client.keys(f"tinyhop:*:{pattern}")

    def calls(self, command):
        return self.client.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)


class PgBouncer(Daemon):
    """In front of the database at `url`. It ends TLS, in records as large as TLS allows."""

    def __init__(self, url, settings):
        super().__init__()
        behind = urlsplit(url)
        self.port = free_port()
        self.url = url.replace(f":{behind.port}/", f":{self.port}/") + "?sslmode=require"
        self.make_certificate()
        (self.folder / "users").write_text(f'"{behind.username}" "{behind.password}"\n')
        settings = settings | {
            "listen_addr": "127.0.0.1",
            "listen_port": self.port,
            "unix_socket_dir": "",
            "auth_file": self.folder / "users",
            "client_tls_sslmode": "require",
            "client_tls_cert_file": self.folder / "tinyhop.pem",
            "client_tls_key_file": self.folder / "tinyhop.key",
            "pkt_buf": 65536,
        }
        if os.geteuid() == 0:  # It refuses to run as root.
            settings["user"] = "postgres"
            for path in [self.folder, *self.folder.iterdir()]:
                shutil.chown(path, "postgres")
        lines = ["[databases]", f"* = host={behind.hostname} port={behind.port}", "[pgbouncer]"]
        lines += [f"{key} = {value}" for key, value in settings.items()]
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines))

    def command(self):
        return ["/usr/sbin/pgbouncer", self.folder / "pgbouncer.ini"]

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class TlsClient(Client):
    def __init__(self, origin, certificate):
        self.context = ssl.create_default_context(cafile=certificate)
        super().__init__(origin)

    def connect(self):
        return http.client.HTTPSConnection(*self.address, timeout=90, context=self.context)


class Nginx(Daemon):
    """deploy/nginx.conf as it is. The site's files beside it get this test's ports and paths."""

    def __init__(self, server_ports):
        super().__init__()
        self.http_port, self.https_port = free_port(), free_port()
        self.origin = f"https://127.0.0.1:{self.https_port}"
        self.certificate = self.folder / "tinyhop.pem"
        self.folder.chmod(0o755)  # Under root, the workers are another user.
        shutil.copy(DEPLOY / "nginx.conf", self.folder)
        (self.folder / "nginx").mkdir()
        for example in (DEPLOY / "nginx").iterdir():
            text = self.localised(example.read_text(), server_ports)
            (self.folder / "nginx" / example.name).write_text(text)
        with (self.folder / "nginx/site.conf").open("a") as site:
            for kind in ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"]:
                site.write(f"{kind}_temp_path {kind};\n")
        self.make_certificate()

    def localised(self, text, server_ports):
        for pattern, replacement in {
            r"listen \[::\].*\n": "",
            r"listen 80\b": f"listen 127.0.0.1:{self.http_port}",
            r"listen 443\b": f"listen 127.0.0.1:{self.https_port}",
            r"10\.0\.0\.(\d):8080": lambda found: f"127.0.0.1:{server_ports[int(found[1]) - 1]}",
            r"/etc/ssl/\w+": str(self.folder),
        }.items():
            text = re.sub(pattern, replacement, text)
        return text

    def command(self):
        place = ["-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
        return ["/usr/sbin/nginx", *place, "-g", "daemon off; pid nginx.pid;"]

    def is_ready(self):
        return (self.folder / "nginx.pid").exists()  # Written once the ports are bound.

    def client(self):
        return TlsClient(self.origin, self.certificate)
