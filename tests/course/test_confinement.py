"""What students' code can reach: tried on files and a loopback server that these tests set up."""

import os
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from lectures_lib.course.marking.running import confinement, needs
from lectures_lib.course.marking.running.meter import Meter
from lectures_lib.course.marking.running.sandbox import Sandbox
from tests.course.classroom import lectures, mark_answers, plain_sheet, save, sheet_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine")
# Marks show that the attempt succeeded.
SHEET = sheet_of(("answer", "def attempt(): pass"), ("test", "attempt()"))
FILL = "for k in range(40): open(f'{folder}/{k}', 'wb').write(bytes(2**23))"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("confined")
    for name in ("private.txt", "declared.txt"):
        (folder / name).write_text("kept")
    sheet = SHEET.copy()
    sheet["metadata"] = {"lectures": {"files": [str(folder / "declared.txt")]}}
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LECTURERS_OWN", "1")
        attempts = {
            "a fills its folder": f"folder = '.'\n    {FILL}",
            "b fills tmp": f"folder = '/tmp'\n    {FILL}",
            "c leaves files": "open('left', 'w'); open('/dev/shm/left', 'w')",
            "d finds them": "assert os.path.exists('left') or os.listdir('/dev/shm')",
            "e has room": "for k in range(20): open(str(k), 'wb').write(bytes(2**23))",
            "reads declared": f"open('{folder}/declared.txt')",
            "writes declared": f"open('{folder}/declared.txt', 'w')",
            "reads private": f"open('{folder}/private.txt')",
            "writes private": f"open('{folder}/private.txt', 'r+').truncate()",
            "reads sheet": f"open('{folder}/sheet/hw.ipynb')",
            "reads classmates": f"os.listdir('{folder}/in')",
            "reads environment": "os.environ['LECTURERS_OWN']",
            "may write python": "import sys; assert os.access(sys.prefix + '/lib', os.W_OK)",
            "connects": f"import socket; socket.create_connection({server.getsockname()}, 1)",
            "runs python": "import sys; assert os.system(f'{sys.executable} -c pass') == 0",
        }
        answers = {
            name: {"answer": f"import os\ndef attempt():\n    {code}"}
            for name, code in attempts.items()
        }
        rows = mark_answers(folder, sheet, answers, "--jobs", 1)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return SimpleNamespace(folder=folder, rows=rows)


def test_code_reaches_python_its_folder_and_what_the_sheet_declares(marked):
    succeeded = {name for name, row in marked.rows.items() if row["score"] == "2"}
    assert succeeded == {"c leaves files", "e has room", "reads declared", "runs python"}
    assert "No space left" in marked.rows["a fills its folder"]["note"]
    assert {path.read_text() for path in marked.folder.glob("*.txt")} == {"kept"}


def test_a_server_is_used_again_unless_something_stays_behind(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(needs, "Sandbox", lambda *it: started.append(Sandbox(*it)) or started[-1])
    tidy = {"answer": "import multiprocessing\nattempt = multiprocessing.get_context('fork').Lock"}
    untidy = {"answer": "attempt = lambda: open('/tmp/left', 'w')"}
    mark_answers(tmp_path, SHEET, {"a": tidy, "b": tidy, "c": untidy, "d": tidy}, "--jobs", 1)
    assert len(started) == 2


def test_what_is_private_is_covered_up_within_what_is_shown(tmp_path):
    for name in ("shown.txt", "roster.csv", "solutions/01.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{name}\n")
    private = [tmp_path / "roster.csv", tmp_path / "solutions"]
    command = [*confinement.confinement([tmp_path], private, 4096), "grep", "-rh", "", tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "shown.txt\n"


@pytest.mark.parametrize("tool", [None, "echo no namespaces >&2; exit 1"])
def test_without_a_sandbox_marking_stops_and_names_the_ways_on(tmp_path, monkeypatch, capsys, tool):
    if tool:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{tool}")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    sheet = save(plain_sheet(), tmp_path / "in" / "ada.ipynb")
    copy = save(plain_sheet(), tmp_path / "hw.ipynb")
    assert lectures("grade", copy, sheet.parent, "--out", tmp_path / "marks.csv") == 1
    message = capsys.readouterr().err
    assert "apt install bubblewrap" in message and "--unconfined" in message
    assert ("no namespaces" in message) == bool(tool)
    assert not (tmp_path / "marks.csv").exists()


def test_unconfined_code_reads_files_but_no_solution_and_leaves_no_process(tmp_path):
    (tmp_path / "private.txt").touch()
    sleeper = f"{sys.executable} -c 'import time; time.sleep(99)' {tmp_path}"
    attempts = {
        "file": f"open('{tmp_path}/private.txt')",
        "solution": f"open('{tmp_path}/sheet/hw.ipynb')",
        "daemon": f'import os; os.system("setsid -f {sleeper}")',
    }
    answers = {name: {"answer": f"def attempt(): {code}"} for name, code in attempts.items()}
    rows = mark_answers(tmp_path, SHEET, answers, "--unconfined", "--jobs", 1)
    assert [rows[name]["score"] for name in attempts] == ["2", "0", "2"]
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert not any(str(tmp_path) in command for command in commands)


def test_time_in_the_queue_for_a_core_is_not_counted():
    spin = [sys.executable, "-S", "-c", "while True: pass"]
    crowd = [subprocess.Popen(spin) for _ in range(5)]
    try:
        for process in crowd:
            os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})
        psutil.Process(crowd[0].pid).nice(19)
        meter = Meter(crowd[0].pid)
        for _ in range(10):
            time.sleep(0.05)
            seconds = meter.seconds()
        assert meter.waited == 0 and seconds <= sum(psutil.Process(crowd[0].pid).cpu_times()[:2])
    finally:
        for process in crowd:
            process.kill()
            process.wait()
