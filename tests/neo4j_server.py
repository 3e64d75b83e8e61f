"""A throw-away Neo4j on loopback, for tests and benchmarks.

It is a container where a Docker engine runs, and otherwise the real Community server, resolved through Maven.
Run as a script, it prints `bolt://127.0.0.1:PORT USER PASSWORD` when ready, and stops on SIGTERM or Ctrl-C.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j

VERSION = "5.26.30"
HEAP = "1g"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storygraph-tests"
POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>storygraph</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""
OPENED_PACKAGES = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]


class Unavailable(Exception):
    """This machine has no way to run Neo4j."""


class Server:
    """Keeps its address and data from `start` to `discard`, also across `kill` and `restart`."""

    user = "neo4j"

    def __init__(self):
        self.port = free_port()
        self.address = f"bolt://127.0.0.1:{self.port}"
        self.password = secrets.token_hex(12)
        self.settings = {
            "server.memory.pagecache.size": "512m",
            "server.bolt.advertised_address": f"127.0.0.1:{self.port}",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "db.tx_log.preallocate": "false",
        }

    @property
    def environment(self):
        return {"NEO4J_USERNAME": self.user, "NEO4J_PASSWORD": self.password}

    def driver(self):
        return neo4j.GraphDatabase.driver(
            self.address, auth=(self.user, self.password), notifications_min_severity="OFF"
        )

    def wait_until_ready(self):
        deadline = time.monotonic() + 240
        while self.is_alive() and time.monotonic() < deadline:
            try:
                with self.driver() as driver, driver.session() as session:
                    session.run("RETURN 1").consume()
                    return
            except (neo4j.exceptions.GqlError, OSError):
                time.sleep(0.3)
        raise RuntimeError(f"Neo4j did not start:\n{self.log()}")


class ContainerServer(Server):
    container = None

    def start(self):
        from testcontainers.community.neo4j import Neo4jContainer

        self.container = Neo4jContainer(f"neo4j:{VERSION}-community", username=self.user, password=self.password)
        self.container.ports = {"7687/tcp": ("127.0.0.1", self.port)}
        for name, value in {**self.settings, "server.memory.heap.max_size": HEAP}.items():
            self.container.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
        self.container.get_connection_url = lambda: self.address  # it would ask for localhost, which may be IPv6
        self.container.start()
        self.wait_until_ready()

    def kill(self):
        self.container.get_wrapped_container().kill()
        self.container.get_wrapped_container().wait()

    def restart(self):
        self.container.get_wrapped_container().start()
        self.wait_until_ready()

    def is_alive(self):
        wrapped = self.container.get_wrapped_container()
        wrapped.reload()
        return wrapped.status != "exited"

    def log(self):
        return b"".join(self.container.get_logs()).decode()

    def discard(self):
        if self.container:
            self.container.stop()


class MavenServer(Server):
    process = None

    def __init__(self, java_options=()):
        super().__init__()
        self.java_options = [f"-Xms{HEAP}", f"-Xmx{HEAP}", *OPENED_PACKAGES, *java_options]
        self.home = Path(tempfile.mkdtemp(prefix="storygraph-neo4j-"))
        self.class_path = [str(CACHE / f"neo4j-{VERSION}" / "*")]
        self.settings |= {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
        }

    def java(self, *arguments):
        return ["java", *self.java_options, "-cp", os.pathsep.join(self.class_path), *arguments]

    def start(self):
        fetch_jars(CACHE / f"neo4j-{VERSION}")
        (self.home / "conf").mkdir()
        (self.home / "conf/neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in self.settings.items()))
        subprocess.run(
            self.java("org.neo4j.cli.AdminTool", "dbms", "set-initial-password", self.password),
            env=os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
            check=True,
            stdout=subprocess.DEVNULL,
        )
        self.restart()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        folders = f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"
        with (self.home / "console.log").open("w") as log:
            command = self.java("org.neo4j.server.CommunityEntryPoint", *folders, "--console-mode")
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.home)
        self.wait_until_ready()

    def is_alive(self):
        return self.process.poll() is None

    def log(self):
        return (self.home / "console.log").read_text()

    def discard(self):
        if self.process:
            self.kill()
        shutil.rmtree(self.home)


def fetch_jars(folder):
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        Path(work, "pom.xml").write_text(POM)
        command = ["mvn", "-B", "-q", "dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=lib"]
        maven = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if maven.returncode:
            raise Unavailable(f"Maven could not resolve Neo4j {VERSION}:\n{maven.stdout[-1000:]}")
        if not folder.exists():  # another run may have been quicker
            Path(work, "lib").rename(folder)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def docker_runs():
    return shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


@contextmanager
def running_server(java_options=()):
    if docker_runs():
        server = ContainerServer()
    elif shutil.which("java") and shutil.which("mvn"):
        server = MavenServer(java_options)
    else:
        raise Unavailable("Neo4j needs a running Docker engine, or Java 17 and Maven, and this machine has neither.")
    try:
        server.start()
        yield server
    finally:
        server.discard()


def main():
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    try:
        with running_server() as server:
            print(server.address, server.user, server.password, flush=True)
            while server.is_alive():
                time.sleep(1)
            sys.exit(f"Neo4j stopped:\n{server.log()}")
    except Unavailable as reason:
        sys.exit(str(reason))


if __name__ == "__main__":
    main()
