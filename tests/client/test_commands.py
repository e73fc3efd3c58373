import json
import signal

import httpx
import pytest
from typer.testing import CliRunner

from leeward.store import keys
from leeward_cli.main import app
from tests.support.api import TOKEN
from tests.support.leeward import LEEWARD
from tests.support.processes import Process, free_port, wait_for


@pytest.fixture
def leeward(api, tmp_path):
    def run(*words, input=None, **env):
        given = {"LEEWARD_URL": api.url, "LEEWARD_TOKEN": TOKEN, "LEEWARD_DATA_DIR": str(tmp_path)}
        return CliRunner().invoke(app, words, input, env=given | env, catch_exceptions=False)

    return run


def test_a_camera_is_added_with_a_password_from_standard_input_listed_and_removed(api, leeward):
    settings = "--username me --model fccv --fps 5 --set sensitivity=0.7 --json"
    added = leeward(
        "cameras", "add", "door", "rtsp://127.0.0.1:9/a", *settings.split(), input="p@ss word\r\n"
    )
    camera = json.loads(added.stdout)
    assert (camera["model"], camera["fps"], camera["sensitivity"]) == ({"type": "fccv"}, 5, 0.7)
    assert json.loads(api.store.client.hget(keys.SECRETS, "door"))["password"] == "p@ss word"
    door, gate, _ = json.loads(leeward("cameras", "list", "--json").stdout)
    assert (door["status"]["state"], gate["status"]["state"]) == ("pending", "online")
    assert "door is pending: " in leeward("cameras", "list").stdout
    assert leeward("cameras", "remove", "door").stdout == "Removed door.\n"
    assert "door" not in leeward("cameras", "list").stdout


def test_users_text_is_neither_markup_nor_a_terminal_escape(api, leeward):
    assert r"[bold]Gate[/x] \x9b2J :smile:" in leeward("cameras", "list").stdout
    api.worker.say("gate", zones=["[red]Größe"], reason="\x1b[2J\n\u202e")
    assert leeward("events", "--limit", "1").stdout.endswith(r"in [red]Größe (\x1b[2J\n\u202e)" + "\n")
    line = leeward("events", "--limit", "1", "--json").stdout
    assert line.isascii()
    assert json.loads(line)["reason"] == "\x1b[2J\n\u202e"


def test_follow_goes_from_the_past_into_the_present_and_stops_at_ctrl_c(api, tmp_path):
    for reason in "abc":
        api.worker.say("yard", reason=reason)
    command = [*LEEWARD, "events", "--follow", "--limit", 2, "--camera", "yard", "--json", "--url", api.url]
    with Process(command, tmp_path / "out", env={"LEEWARD_TOKEN": TOKEN}) as following:
        wait_for(lambda: following.output)
        api.worker.say("gate", reason="other")
        api.worker.say("yard", reason="d")
        wait_for(lambda: '"d"' in following.output)
        following.signal_group(signal.SIGINT)
        assert following.popen.wait(30) == 130
    assert [json.loads(line)["reason"] for line in following.output.splitlines()] == ["b", "c", "d"]


def test_the_local_token_goes_to_this_machine_only(leeward, tmp_path, monkeypatch):
    assert "needs a token" in leeward("cameras", "list", LEEWARD_TOKEN=None).stderr
    (tmp_path / "token").write_text(TOKEN + "\n")
    assert "gate" in leeward("cameras", "list", LEEWARD_TOKEN=None).stdout

    sent = []
    monkeypatch.setattr(
        httpx.Client, "send", lambda _, request, **__: sent.append(request) or httpx.Response(401)
    )
    for url in "http://nvr.invalid", "http://localhost.invalid", "http://127.0.0.1@nvr.invalid":
        leeward("cameras", "list", LEEWARD_TOKEN=None, LEEWARD_URL=url)
    assert [request.headers.get("authorization") for request in sent] == [None] * 3


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cameras add gate demo://garden", "the id gate is taken"),
        ("cameras add a/b demo://garden", "id: "),
        ("cameras add new ftp://me:hush@host", "scheme is not allowed"),
        ("cameras add new rtsp://me@127.0.0.1:9/a", "give the password of me"),
        ("cameras add new demo://garden --set sensitivity=2", "--set sensitivity"),
        ("cameras remove absent", "there is no camera absent"),
        ("cameras list --token hush", "refused the token"),
        ("cameras list --url ftp://hush", "URL is not valid"),
        ("cameras list --url 127.0.0.1:{free}", "no answer from"),
        ("events --type motion", "motion.started"),
    ],
)
def test_an_error_is_one_line(leeward, command, cause):
    result = leeward(*command.format(free=free_port()).split())
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in line
    assert "hush" not in line
