import shlex
import shutil
from glob import glob

from tests.offline.footage import read_events
from tests.support.docs import code_blocks


def test_the_library_examples_run(clip, monkeypatch, capsys):
    monkeypatch.chdir(clip.parent)
    names = {}
    for block in code_blocks("docs/library.md", "python"):
        exec(block, names)
    assert 0.02 < names["busiest"] < 0.2
    assert names["messages"][-1].zones == ("gate",)
    assert "motion.started" in capsys.readouterr().out


def test_the_commands_for_files_run(leeward, clip, sequence):
    shutil.copy(clip, "drive.mp4")
    shutil.copytree(sequence, "sequences/drive")
    for line in "".join(code_blocks("docs/files.md", "sh")).replace("\\\n", "").splitlines():
        command, *words = shlex.split(line)
        assert command == "leeward"
        leeward(*(path for word in words for path in (glob(word) if "*" in word else [word])))  # noqa: PTH207
    assert read_events("gate.jsonl")[-1]["zones"] == ["gate"]
