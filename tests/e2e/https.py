"""Certificates of the tests' own, and clients that ask for a name on loopback."""

import http.client
import socket
import ssl
import subprocess

from client import Client


class Authority:
    """A root, with an intermediate that signs."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        signs = "-days 900 -addext keyUsage=critical,keyCertSign"
        self.root, _ = self.make("root", signs)
        self.make("middle", f"{signs} -CA root.pem -CAkey root.key")

    def make(self, file, options, key="ec -pkeyopt ec_paramgen_curve:P-256"):
        names = f"-subj /CN={file} -keyout {file}.key -out {file}.pem"
        command = f"openssl req -x509 -nodes -newkey {key} {names} {options}".split()
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        return self.folder / f"{file}.pem", self.folder / f"{file}.key"

    def issue(self, name, days=90, **key):
        """The files of a chain and its key."""
        options = f"-days {days} -CA middle.pem -CAkey middle.key"
        options += f" -addext subjectAltName=DNS:{name} -addext basicConstraints=CA:FALSE"
        chain, key = self.make(name, options, **key)
        chain.write_text(chain.read_text() + (self.folder / "middle.pem").read_text())
        return chain, key


class HttpsClient(Client):
    """Of a server's TLS listener. It checks the certificate, as a browser would."""

    def __init__(self, server, root, name="s.example"):
        [event] = server.logged("serving https")
        self.name = name
        self.context = ssl.create_default_context(cafile=root)
        super().__init__(event["tls"], server.public.base_path)

    def handshake(self):
        plain = socket.create_connection(self.address, 30, self.source)
        return self.context.wrap_socket(plain, server_hostname=self.name)

    def connect(self):
        connection = http.client.HTTPConnection(self.name)
        connection.sock = self.handshake()
        return connection

    def serial(self):
        """That of the certificate shown, or None if the handshake fails."""
        try:
            with self.handshake() as connection:
                return connection.getpeercert()["serialNumber"]
        except (ssl.SSLError, ConnectionError):
            return None
