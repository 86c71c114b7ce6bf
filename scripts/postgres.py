"""Runs the test suite on a throwaway PostgreSQL. Arguments go to pytest.

    python scripts/postgres.py [-k NAME …]

It needs the `postgres` extra, and the server's programs on PATH or where Debian puts them.
"""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

# PostgreSQL refuses to run as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


@dataclass(frozen=True)
class Cluster:
    folder: Path
    port: int
    password: str

    @property
    def url(self) -> str:
        return f"postgresql://ctxfs:{self.password}@127.0.0.1:{self.port}/postgres"

    @property
    def pid(self) -> int:
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self) -> None:
        self.run("pg_ctl", "start", "--pgdata=data", "--log=log")

    def stop(self, mode: str = "fast") -> None:
        """The mode `immediate` is a crash: the next start recovers from the log."""
        self.run("pg_ctl", "stop", "--pgdata=data", f"--mode={mode}")

    def run(self, program: str, *arguments: str) -> None:
        login = {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGDATABASE": "postgres"}
        login |= {"PGUSER": "ctxfs", "PGPASSWORD": self.password}
        subprocess.run(
            [_programs() / program, *arguments],
            cwd=self.folder,
            env={**os.environ, **login},
            user=_USER,
            stdout=subprocess.DEVNULL,
            check=True,
        )


@contextlib.contextmanager
def throwaway() -> Generator[Cluster]:
    """A running server on loopback, which is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="ctxfs-postgres-") as name:
        cluster = Cluster(Path(name), _free_port(), secrets.token_hex(16))
        (cluster.folder / "password").write_text(cluster.password)
        if _USER:
            for path in (cluster.folder, cluster.folder / "password"):
                shutil.chown(path, _USER)
        cluster.run(
            *("initdb", "--pgdata=data", "--no-sync", "--encoding=UTF8", "--locale=C"),
            *("--username=ctxfs", "--pwfile=password", "--auth=scram-sha-256"),
            # Like most real databases, it does not sort text in byte order.
            *("--locale-provider=icu", "--icu-locale=en-u-ka-shifted"),
        )
        with (cluster.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {cluster.port}\n")
            settings.write("unix_socket_directories = ''\n")
        cluster.start()
        try:
            yield cluster
        finally:
            if (cluster.folder / "data" / "postmaster.pid").exists():
                cluster.stop("immediate")


def _programs() -> Path:
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    if not (initdb := shutil.which("initdb") or max(debian, default=None)):
        sys.exit("initdb was not found. Install PostgreSQL 15 or later: `apt install postgresql`.")
    return Path(initdb).resolve().parent


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def main() -> int:
    with throwaway() as cluster:
        return subprocess.call(
            [sys.executable, "-m", "pytest", *sys.argv[1:]],
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "CTXFS_TEST_DATABASE_URL": cluster.url},
        )


if __name__ == "__main__":
    sys.exit(main())
