"""A real one-node Elasticsearch or OpenSearch on loopback.

Elasticsearch is its makers' test distribution: the real server with few modules, started with the settings in
docker-compose.yml. OpenSearch is conda-forge's, with its makers' k-NN plug-in added.
"""

import hashlib
import os
import pwd
import secrets
import shutil
import ssl
import subprocess
import tempfile
import urllib.request
import zipfile
from base64 import b64encode
from pathlib import Path

import trustme
import yaml

from .fetch import MissingServerError, conda_prefix, fetched, program
from .processes import LOOPBACK, QUICK_JVM, Process, free_port

COMPOSE = Path(__file__).resolve().parents[2] / "docker-compose.yml"
OLDER_ELASTICSEARCH = "8.19.20"
OPENSEARCH_VERSION = "3.5.0"
JAVA = "openjdk=21"
MAVEN_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"


class SearchServer:
    """`start`, `stop` or `kill`, and `start` again: the data and the port stay the same until `close`.

    A `secured` Elasticsearch speaks TLS, signed by `ca_file`, and wants `password`: for `admin`, or for
    `worker`, who has only the privileges that claimstream needs.
    """

    def __init__(self, kind="elasticsearch", port=None, jvm_options=QUICK_JVM, secured=False, version=None):
        self.kind, self._version = kind, version
        self._port = port or free_port()
        self.url = f"{'https' if secured else 'http'}://{LOOPBACK}:{self._port}"
        self.password = secrets.token_hex(12) if secured else None
        self.ca_file = None
        # Not under pytest's folder or the cache: both servers refuse root, and `nobody` can enter neither.
        self.folder = Path(tempfile.mkdtemp(prefix=f"claimstream-{kind}-"))
        try:
            self.process = self._install(jvm_options)
        except BaseException:
            shutil.rmtree(self.folder)
            raise

    def start(self, wait=True):
        if not self.process.running:
            self.process.start()
        if wait:
            try:
                self.process.wait_until(self._is_ready, f"{self.kind} to start")
            except BaseException:
                self.kill()
                raise
        return self

    def stop(self):
        self.process.stop()

    def kill(self):
        self.process.kill()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _is_ready(self):
        request = urllib.request.Request(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s")
        handlers = [urllib.request.ProxyHandler({})]
        if self.password:
            login = b64encode(f"admin:{self.password}".encode()).decode()
            request.add_header("Authorization", f"Basic {login}")
            handlers += [urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.ca_file))]
        try:
            with urllib.request.build_opener(*handlers).open(request, timeout=10):
                return True
        except OSError:
            return False

    def _install(self, jvm_options):
        home, is_root = self.folder / "home", os.geteuid() == 0
        settings = _elasticsearch(home, self._version) if self.kind == "elasticsearch" else _opensearch(home)
        java = conda_prefix("java", JAVA)
        if is_root:
            java = _link_tree(java, self.folder / "java")
        config = shutil.copytree(home / "config", self.folder / "config")
        (config / "jvm.options").write_text(_jvm_options(config / "jvm.options", jvm_options))
        settings |= {
            "network.host": LOOPBACK,
            "http.port": self._port,
            "transport.port": free_port(),
            "path.data": str(self.folder / "data"),
            "path.logs": str(self.folder / "logs"),
        }
        if self.password:
            settings |= self._secure(config)
        (config / f"{self.kind}.yml").write_text(yaml.safe_dump(settings))
        for name in ("data", "logs", "tmp", "home/plugins"):
            (self.folder / name).mkdir(exist_ok=True)
        prefix = "ES" if self.kind == "elasticsearch" else "OPENSEARCH"
        environment = {
            "PATH": os.environ["PATH"],
            f"{prefix}_JAVA_HOME": str(java / "lib" / "jvm"),
            f"{prefix}_PATH_CONF": str(config),
            f"{prefix}_TMPDIR": str(self.folder / "tmp"),
            "CLI_JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        }
        options = {"env": environment, "cwd": self.folder}
        if is_root:
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, *self.folder.iterdir(), *config.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        return Process([home / "bin" / self.kind], self.folder / "server.log", **options)

    def _secure(self, config):
        authority = trustme.CA()
        self.ca_file = self.folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        leaf = authority.issue_cert(LOOPBACK)
        leaf.private_key_pem.write_to_path(config / "server.key")
        leaf.cert_chain_pems[0].write_to_path(config / "server.pem")
        salt = secrets.token_bytes(32)
        key = hashlib.pbkdf2_hmac("sha512", self.password.encode(), salt, 1_000, 32)
        hashed = f"{{PBKDF2}}1000${b64encode(salt).decode()}${b64encode(key).decode()}"
        (config / "users").write_text(f"admin:{hashed}\nworker:{hashed}\n")
        (config / "users_roles").write_text("superuser:admin\nworker:worker\n")
        role = {"indices": [{"names": ["claimstream-*"], "privileges": ["read", "write", "manage"]}]}
        (config / "roles.yml").write_text(yaml.safe_dump({"worker": role}))
        return {
            "xpack.security.enabled": True,
            "xpack.security.http.ssl.enabled": True,
            "xpack.security.http.ssl.key": "server.key",
            "xpack.security.http.ssl.certificate": "server.pem",
        }


def _elasticsearch(home, version):
    service = yaml.safe_load(COMPOSE.read_text())["services"]["elasticsearch"]
    version = (
        version or os.environ.get("CLAIMSTREAM_TEST_ELASTICSEARCH") or service["image"].rpartition(":")[2]
    )
    unpacked = _maven_zip(f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}")
    _link_tree(unpacked / f"elasticsearch-{version}", home)
    # As in the image, a variable with a dot in its name is a setting.
    return {name: value for name, value in service["environment"].items() if "." in name}


def _opensearch(home):
    prefix = conda_prefix("opensearch", f"opensearch={OPENSEARCH_VERSION}", JAVA)
    _link_tree(prefix / "libexec" / "opensearch", home)
    plug_in = _maven_zip(f"org.opensearch.plugin:opensearch-knn:{OPENSEARCH_VERSION}.0")
    _link_tree(plug_in, home / "plugins" / "opensearch-knn")
    return {"discovery.type": "single-node", "cluster.routing.allocation.disk.threshold_enabled": False}


def _maven_zip(artifact):
    name = artifact.split(":")[1]

    def fill(folder):
        command = [program("mvn", name), "-B", "-q", MAVEN_COPY, f"-Dartifact={artifact}:zip"]
        done = subprocess.run(
            [*command, f"-DoutputDirectory={folder}"], cwd=folder, capture_output=True, text=True
        )
        if done.returncode:
            raise MissingServerError(f"Maven could not fetch {name}: {done.stdout[-600:]}")
        (path,) = folder.glob("*.zip")
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                is_program = member.is_dir() or member.external_attr >> 16 & 0o100
                Path(archive.extract(member, folder)).chmod(0o755 if is_program else 0o644)
        path.unlink()

    return fetched(name, artifact, fill)


def _link_tree(source, target):
    def link(old, new):
        try:
            os.link(old, new)
        except OSError:  # another file system
            shutil.copy2(old, new)

    return shutil.copytree(source, target, symlinks=True, copy_function=link)


def _jvm_options(shipped, extra):
    """The server's own, but for the heap, the collector and the files that they would leave."""
    replaced = ("-Xms", "-Xmx", "G1", "-Xlog", "HeapDump")
    if "-XX:TieredStopAtLevel=1" in extra:
        replaced += ("jdk.incubator.vector",)  # far slower than plain loops without the optimising compiler
    kept = [line for line in shipped.read_text().splitlines() if not any(word in line for word in replaced)]
    return "\n".join([*kept, "-Xms768m", "-Xmx768m", *extra, ""])
