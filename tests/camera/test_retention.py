import os
from concurrent.futures import ThreadPoolExecutor

from leeward.schema.recording import recording_file
from leeward_workers.recording.retention import prune

NOW = 2_000_000_000


def aged(path, age, size=100):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(size))
    os.utime(path, (NOW - age, NOW - age))
    return path


def clip(folder, number, camera="gate"):
    return recording_file(folder, camera, f"20270102T160427Z-{number:012x}", "clip.mp4")


def test_old_recordings_go_first_by_age_and_then_by_size(tmp_path):
    files = [aged(clip(tmp_path, age, f"camera{age % 2}"), age) for age in range(10)]
    assert prune(tmp_path, 7.5, 10_000, NOW) == 2
    assert prune(tmp_path, 7.5, 350, NOW) == 5
    assert [file.exists() for file in files] == [True] * 3 + [False] * 7


def test_only_files_that_leeward_wrote_are_touched(tmp_path):
    folder, outside = tmp_path / "recordings", aged(clip(tmp_path / "elsewhere", 1), 999)
    ours = clip(folder, 1)
    kept = [aged(folder / name, 999) for name in ("gate/clip.mp4", f"gate/{ours.name}.bak", ours.name)]
    kept += [aged(folder / "gate" / "saved" / ours.name, 999), outside]
    (folder / "linked").symlink_to(outside.parent)
    ours.symlink_to(outside)
    assert prune(folder, 1, 0, NOW) == 0
    assert all(path.exists() for path in [*kept, ours])


def test_an_unfinished_file_goes_only_once_abandoned(tmp_path):
    writing, abandoned = (aged(clip(tmp_path, age).with_suffix(".mp4.part"), age) for age in (5, 4000))
    prune(tmp_path, 1, 0, NOW)
    assert (writing.exists(), abandoned.exists()) == (True, False)


def test_workers_that_prune_together_delete_no_more_than_one_would(tmp_path):
    files = [aged(clip(tmp_path, age), age) for age in range(400)]
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: prune(tmp_path, 1000, 100 * 100, NOW), range(4)))
    assert [file.exists() for file in files] == [True] * 100 + [False] * 300


def test_a_missing_folder_is_nothing_to_prune(tmp_path):
    assert prune(tmp_path / "recordings", 1, 1, NOW) == 0
