"""The certificate that every server shows in the TLS rows."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench.rig import BenchError

NAME = "s.example"  # Never looked up: clients connect to 127.0.0.1 and ask for it.


@dataclass(frozen=True)
class Certificate:
    chain: Path
    key: Path
    issuer: Path

    def settings(self) -> dict[str, str]:
        """The variables with which tinyhop serves it."""
        return {
            "TINYHOP_SERVER_BASE_URL": f"https://{NAME}",
            "TINYHOP_TLS_LISTEN": "127.0.0.1:0",
            "TINYHOP_TLS_CERTIFICATE": str(self.chain),
            "TINYHOP_TLS_KEY": str(self.key),
        }


def issue(folder: Path) -> Certificate:
    """A P-256 certificate and its issuer's. Given none, nginx would seek one in each handshake."""
    issuer = _make(folder, "issuer", "")
    extensions = f"-addext subjectAltName=DNS:{NAME} -addext basicConstraints=CA:FALSE"
    chain = _make(folder, NAME, f"-CA issuer.pem -CAkey issuer.key {extensions}")
    chain.write_text(chain.read_text() + issuer.read_text())
    return Certificate(chain, folder / f"{NAME}.key", issuer)


def _make(folder: Path, name: str, options: str) -> Path:
    command = "openssl req -x509 -days 90 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    command += f" -subj /CN={name} -keyout {name}.key -out {name}.pem {options}"
    run = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
    if run.returncode != 0:
        raise BenchError(f"openssl made no certificate: {run.stderr.strip()}")
    return folder / f"{name}.pem"
