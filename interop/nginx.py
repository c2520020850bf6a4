"""Runs nginx with deploy/nginx.conf, changed only in its ports, names and paths."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import LOOPBACK, background, expect_in, free_port

SITE = Path(__file__).parent.parent / "deploy/nginx.conf"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def certify(folder: Path) -> None:
    """Makes a throwaway certificate, and has this process's clients trust it."""
    certificate = folder / "fullchain.pem"
    request = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=interop",
    ]
    subprocess.run(
        [
            *request,
            "-addext",
            f"subjectAltName=IP:{LOOPBACK}",
            "-keyout",
            folder / "privkey.pem",
            "-out",
            certificate,
        ],
        check=True,
        capture_output=True,
    )
    os.environ["SSL_CERT_FILE"] = str(certificate)


def configure(folder: Path, address: str, upstreams: dict[int, str]) -> Path:
    changes = {
        "listen 443": f"listen {address}",
        "/etc/letsencrypt/live/mcp.example.org": str(folder),
        "mcp.example.org": LOOPBACK,
        **{f"127.0.0.1:{port};": f"{actual};" for port, actual in upstreams.items()},
    }
    site = SITE.read_text()
    for documented, actual in changes.items():
        expect_in(SITE.name, documented, site)
        site = site.replace(documented, actual)
    # What the system's own nginx.conf would supply.
    paths = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in TEMPORARY)
    file = folder / "nginx.conf"
    file.write_text(
        f"daemon off;\npid {folder / 'nginx.pid'};\nerror_log stderr notice;\nevents {{}}\n"
        f"http {{\naccess_log off;\n{paths}{site}}}\n"
    )
    return file


@contextmanager
def nginx(folder: Path, upstreams: dict[int, str]) -> Iterator[str]:
    """Gives its origin. `upstreams` has the real address for each port that the file names."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        raise RuntimeError("install nginx, which on Debian is the package nginx-light")
    certify(folder)
    address = f"{LOOPBACK}:{free_port()}"
    command = [program, "-e", "stderr", "-c", str(configure(folder, address, upstreams))]
    with background(command, {}, ready=r"start worker process \d"):
        yield f"https://{address}"
