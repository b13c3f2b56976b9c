"""A throwaway certificate authority for 127.0.0.1."""

import functools
import ssl
import subprocess
import tempfile
from pathlib import Path

SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]


class Certificates:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)

        def issue(name: str, *options: str) -> None:
            # P-256 keeps the mocks' share of a handshake small.
            command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1"
            files = ["-subj", f"/CN=bench {name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
            subprocess.run([*command.split(), *files, *options], cwd=folder, check=True, capture_output=True)

        issue("ca", "-addext", "keyUsage=critical,keyCertSign")
        extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
        issue("server", "-CA", "ca.pem", "-CAkey", "ca.key", *extensions)
        self.server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server.load_cert_chain(folder / "server.pem", folder / "server.key")

        # Reading a full bundle of roots is a real part of a cold start.
        system = next(path for path in map(Path, SYSTEM_BUNDLES) if path.exists())
        self.bundle = folder / "bundle.pem"
        self.bundle.write_text(f"{system.read_text()}\n{(folder / 'ca.pem').read_text()}")
        self.roots = self.bundle.read_text().count("BEGIN CERTIFICATE")


certificates = functools.cache(Certificates)
