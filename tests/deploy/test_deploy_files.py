import json
import os
import re
import shutil
import subprocess

import httpx
import pytest
import yaml

from tests.support.docs import ROOT
from tests.support.leeward import LEEWARD, VIEW_TOKEN, Service
from tests.support.processes import Process, free_port, program, wait_for

SECRETS = {"LEEWARD_TOKEN": "a-token", "REDIS_PASSWORD": "apassword"}


def run(name, *words, **env):
    command = [program(name), *map(str, words)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, text=True)


def output(*words, **env):
    result = run(*words, **env)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compose(*options):
    return ["docker-compose", "--env-file", os.devnull, *options, "config", "--format", "json"]


def test_compose_keeps_redis_private_and_monitoring_optional():
    services = json.loads(output(*compose(), **SECRETS))["services"]
    assert set(services) == {"redis", "api", "worker"}
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert services["api"]["ports"][0]["host_ip"] == "127.0.0.1"
    monitored = json.loads(output(*compose("--profile", "monitoring"), **SECRETS))["services"]
    assert set(monitored) - set(services) == {"prometheus", "grafana"}


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_password(missing):
    result = run(*compose(), **SECRETS | {missing: ""})
    assert result.returncode != 0
    assert missing in result.stderr


def test_the_dockerfile_passes_hadolint():
    assert output("hadolint", "Dockerfile") == ""


def test_every_kubernetes_container_has_limits_probes_and_options_that_exist():
    resources = list(yaml.safe_load_all(output("kustomize", "build", "deploy/kubernetes")))
    assert "HorizontalPodAutoscaler" in {resource["kind"] for resource in resources}
    pods = [resource["spec"]["template"]["spec"] for resource in resources if "template" in resource["spec"]]
    assert len(pods) == 3
    for pod in pods:
        [container] = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert container["resources"]["limits"] and container["livenessProbe"]
        if container["name"] == "leeward":
            names = [variable["name"] for variable in container["env"]]
            assert names.index("REDIS_PASSWORD") < names.index("LEEWARD_REDIS_URL")
            usage = [*LEEWARD, container["args"][0], "--help"]
            known = subprocess.check_output(usage, text=True, env=os.environ | {"COLUMNS": "400"})
            assert all(
                word in known for word in names + container["args"] if word.startswith(("LEEWARD_", "--"))
            )


def test_a_real_prometheus_has_every_series_that_the_dashboard_and_the_alerts_name(tmp_path):
    folder = shutil.copytree(ROOT / "deploy/prometheus", tmp_path / "prometheus")
    (folder / "token").write_text(VIEW_TOKEN)
    service, port = Service(tmp_path), free_port()
    config = (folder / "prometheus.yml").read_text().replace("15s", "1s")
    config = config.replace("api:8000", f"127.0.0.1:{service.port}").replace(
        "/run/secrets/view_token", "token"
    )
    (folder / "prometheus.yml").write_text(config)
    assert "8 rules found" in output("promtool", "check", "config", folder / "prometheus.yml")

    panels = json.loads((ROOT / "deploy/grafana/leeward.json").read_text())["panels"]
    shown = [target["expr"] for panel in panels for target in panel["targets"]]
    shown = [query.replace("$camera", ".*").replace("$__rate_interval", "1m") for query in shown]
    alerts = [
        rule["expr"] for rule in yaml.safe_load((folder / "alerts.yml").read_text())["groups"][0]["rules"]
    ]
    series = {name for query in shown + alerts for name in re.findall(r"\b(?:leeward_\w+|up\b)", query)}

    def answer(query):
        reply = httpx.get(f"http://127.0.0.1:{port}/api/v1/query", params={"query": query})
        return reply.is_success and reply.json()["data"]["result"]

    options = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    command = [program("prometheus"), *options, f"--web.listen-address=127.0.0.1:{port}"]
    with service, Process(command, folder / "log", port):
        service.add("still", "demo://still")
        service.wait_for_state("still", "online")
        wait_for(lambda: all(map(answer, [*series, *shown])), every=1)
        assert answer('up{job="leeward"} == 1')
