"""A real ACME authority on loopback, and the name server that it asks."""

import http.client
import json
import socket
import ssl

from daemons import Daemon
from postgres import free_port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class NameServer(Daemon):
    """Gives 127.0.0.1 for every name, unless it is told otherwise."""

    def __init__(self):
        super().__init__()
        self.address, self.port = f"127.0.0.1:{free_port()}", free_port()

    def command(self):
        unused = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="]
        ports = [f"-dns01={self.address}", f"-management=127.0.0.1:{self.port}"]
        return ["pebble-challtestsrv", *unused, *ports]

    def is_ready(self):
        return is_listening(self.port)

    def point(self, name, address):
        for path, more in ("/clear-a", {}), ("/add-a", {"addresses": [address]}):
            connection = http.client.HTTPConnection("127.0.0.1", self.port)
            connection.request("POST", path, json.dumps({"host": name} | more))
            assert connection.getresponse().status == 200
            connection.close()


class Pebble(Daemon):
    """Checks challenges at `http_port`. It forgets everything, its root too, when it stops."""

    def __init__(self):
        super().__init__()
        self.names = NameServer()
        self.port, self.management_port, self.http_port = free_port(), free_port(), free_port()
        self.lifetime = 90 * 86400
        self.bad_nonces = 0  # Per cent.
        self.blocked = []
        self.make_certificate()

    def __enter__(self):
        self.names.start()
        return self

    def __exit__(self, *failure):
        self.names.__exit__(*failure)
        super().__exit__(*failure)

    def command(self):
        settings = {
            "listenAddress": f"127.0.0.1:{self.port}",
            "managementListenAddress": f"127.0.0.1:{self.management_port}",
            "certificate": str(self.folder / "tinyhop.pem"),
            "privateKey": str(self.folder / "tinyhop.key"),
            "httpPort": self.http_port,
            "certificateValidityPeriod": self.lifetime,
            "domainBlocklist": self.blocked,
            "retryAfter": {"authz": 1, "order": 1},
        }
        (self.folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        variables = ["PEBBLE_VA_NOSLEEP=1", f"PEBBLE_WFE_NONCEREJECT={self.bad_nonces}"]
        options = ["-config", self.folder / "pebble.json", "-dnsserver", self.names.address]
        return ["env", *variables, "pebble", "-strict", *options]

    def is_ready(self):
        return is_listening(self.port) and is_listening(self.management_port)

    def settings(self, name="s.example"):
        """For a tinyhop that orders here, and answers the challenges itself."""
        return {
            "server.https": name,
            "server.listen": f"127.0.0.1:{self.http_port}",
            "tls.listen": "127.0.0.1:0",
            "tls.acme_directory": f"https://127.0.0.1:{self.port}/dir",
            "tls.acme_ca_file": self.folder / "tinyhop.pem",
        }

    def root(self):
        """A file of the root that its certificates lead to."""
        context = ssl.create_default_context(cafile=self.folder / "tinyhop.pem")
        connection = http.client.HTTPSConnection("127.0.0.1", self.management_port, context=context)
        connection.request("GET", "/roots/0")
        (self.folder / "root.pem").write_bytes(connection.getresponse().read())
        connection.close()
        return self.folder / "root.pem"

    def orders(self):
        return self.log().count("Added order")

    def issued(self):
        return self.log().count("Issued certificate serial")
