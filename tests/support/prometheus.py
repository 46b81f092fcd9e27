"""A real Prometheus on loopback, with the configuration and rules that we ship."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import yaml

from .fetch import conda_prefix, debian_program
from .processes import LOOPBACK, Process, free_port, http_get, wait_until

DEPLOY = Path(__file__).resolve().parents[2] / "deploy" / "prometheus"


def promtool():
    return debian_program("promtool", "promtool", "prometheus")  # conda-forge's build leaves it out


class Prometheus:
    """Scrapes `targets` in place of those that the shipped configuration discovers."""

    def __init__(self, folder, targets, port=None):
        self.folder = Path(folder)
        self._targets = list(targets)
        address = f"{LOOPBACK}:{port or free_port()}"
        self.url = f"http://{address}"
        server = shutil.which("prometheus") or conda_prefix("prometheus", "prometheus") / "bin" / "prometheus"
        flags = [f"--config.file={self.folder}/prometheus.yml", f"--storage.tsdb.path={self.folder}/data"]
        self.process = Process(
            [server, *flags, f"--web.listen-address={address}"], self.folder / "server.log"
        )

    def start(self):
        shutil.copytree(DEPLOY, self.folder, dirs_exist_ok=True)
        config = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())
        config["global"] |= {"scrape_interval": "2s", "evaluation_interval": "2s", "scrape_timeout": "2s"}
        (job,) = config["scrape_configs"]
        del job["dns_sd_configs"]
        job["static_configs"] = [{"targets": self._targets}]
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        self.process.start()
        self.process.wait_until(lambda: http_get(f"{self.url}/-/ready")[0] == 200, "Prometheus to start")
        return self

    def stop(self):
        self.process.stop()

    def api(self, path, **parameters):
        _, body = http_get(f"{self.url}/api/v1/{path}?{urlencode(parameters)}")
        return json.loads(body)["data"]

    def value(self, query):
        """The one number that `query` gives now, or None."""
        results = self.api("query", query=query)["result"]
        return float(results[0]["value"][1]) if results else None

    def wait_for(self, expected):
        """Until every query in the dictionary gives its value."""

        def seen():
            return {query: self.value(query) for query in expected}

        with suppress(TimeoutError):
            wait_until(lambda: seen() == expected, "a scrape", timeout=120, every=1)
        assert (last := seen()) == expected, {
            query: last[query] for query in last if last[query] != expected[query]
        }
