"""Workers, signals, pipes and terminals, with real processes."""

import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from support import draw

import pacfn as p
from pacfn import lab, testing
from pacfn.lab.running.workers import start_workers

COMMAND = [sys.executable, "-m", "pacfn"]
ENDLESS = "curve interval --seed 1 --trials 500 --step 1 --max-m 50000 --format csv"

with_lambdas = p.interval_pac._replace(
    generate_concept=p.random_bounds.map(
        lambda b: p.vectorized(lambda x: (b[0] <= x) & (x <= b[1]))
    ),
    epsilon=0.1,
)


def contents(case):
    """A hard case, with its target's labels in place of the lambda, which has no equality."""
    return case.support, case.check, [case.target(x) for x, _ in case.support]


@pytest.mark.parametrize(
    "run",
    [
        lambda jobs: p.run_rand(lab.run_trials(with_lambdas, 30, 230, jobs=jobs), p.mk_std_gen(1)),
        lambda jobs: draw(lab.sample_complexity(with_lambdas, 0.2, 0.2, trials=120, jobs=jobs)),
        lambda jobs: testing.check_delta(with_lambdas, 90, 0.05, jobs=jobs),
        lambda jobs: testing.find_hard_case(with_lambdas, 9, 0.1, jobs=jobs).map(contents).unwrap(),
    ],
)
def test_any_number_of_workers_gives_the_same(run):
    assert run(2) == run(1)


def test_falling_back_to_sampled_error_keeps_the_workers():
    start_workers(2)
    before = multiprocessing.active_children()
    assert testing.check_delta(with_lambdas, 90, 0.05, jobs=2).risk == "sampled"
    assert before
    assert all(worker.is_alive() for worker in before)


def test_lambdas_inside_a_distribution_reach_the_workers():
    targets = p.weighted([(lambda x: x > 0.3, 1), (lambda x: x > 0.6, 1)])
    pac = with_lambdas._replace(generate_concept=targets)
    one, two = (draw(lab.run_trials(pac, 9, 60, test_size=200, jobs=jobs)) for jobs in (1, 2))
    assert one == two


def test_what_cannot_reach_the_workers_is_named():
    lock = threading.Lock()
    pac = p.interval_pac._replace(learn_fn=lambda _: lock and p.never)
    with pytest.raises(ValueError, match="jobs = 2 must pickle"):
        draw(lab.measure_delta(pac, 9, 60, jobs=2))


def test_the_command_too(pacfn):
    line = "curve stump --seed 1 --trials 70 --sizes 5,50 --noise 0.1 --format json --save-trials"
    assert pacfn(f"{line} a.csv --jobs 2") == pacfn(f"{line} b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


def test_dask_with_a_worker_killed_midway(tmp_path):
    mark = tmp_path / "killed"
    doomed = draw(lab.run_trial(p.interval_pac, 40, 300)).examples[0]

    def learn(data):
        if data[0] == doomed and not mark.exists():
            mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return p.learn_interval(data)

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
        parallel_config(backend="dask"),
    ):
        workers = client.run(os.getpid).values()
        trials = draw(lab.run_trials(p.interval_pac._replace(learn_fn=learn), 40, 600, jobs=-1))
    assert int(mark.read_text()) in workers
    assert trials == draw(lab.run_trials(p.interval_pac, 40, 600))


def heed_signals():
    """As in a terminal. A background job, or one under nohup, inherits some that are ignored."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def start(line, folder, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen(
        [*COMMAND, *line.split()],
        cwd=folder,
        text=True,
        start_new_session=True,
        preexec_fn=heed_signals,
        **streams,
    )


def survivors(processes):
    for _ in range(100):
        try:
            alive = [each for each in processes if each.is_running() and each.status() != "zombie"]
        except psutil.NoSuchProcess:
            continue
        if not alive:
            break
        time.sleep(0.1)
    return alive


@pytest.mark.parametrize(
    ("jobs", "send", "number"),
    [
        (1, os.killpg, signal.SIGINT),
        (2, os.killpg, signal.SIGINT),
        (2, os.kill, signal.SIGTERM),
        (1, os.kill, signal.SIGHUP),
    ],
)
def test_an_interrupt_keeps_rows_and_leaves_nothing(tmp_path, jobs, send, number):
    with start(f"{ENDLESS} --save-trials t.csv --plot f.png --jobs {jobs}", tmp_path) as process:
        printed = [process.stdout.readline() for _ in range(3)]
        children = psutil.Process(process.pid).children(recursive=True)
        send(process.pid, number)
        printed += process.stdout.readlines()
        assert (process.wait(60), process.stderr.read()) == (128 + number, "")
    assert len({(line.count(","), line[-1]) for line in printed}) == 1
    assert bool(children) == (jobs > 1)
    assert survivors(children) == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(tmp_path, jobs):
    with start(f"{ENDLESS} --jobs {jobs}", tmp_path) as process:
        assert process.stdout.readline().startswith("m,trials")
        process.stdout.close()
        process.wait(60)
        assert process.stderr.read() == ""


def test_redirected_output_is_utf_8_and_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    log = tmp_path / "log.txt"
    for more, status in (("", 0), ("--save-trials /dev/stdout", 2)):
        with (
            log.open("a") as file,
            start(f"curve stump --seed 1 --sizes 1 {more}", tmp_path, stdout=file) as process,
        ):
            assert process.wait(60) == status
        assert log.read_text("utf-8").startswith("stump: ε = 0.01")


def test_a_slow_run_names_traced_once(pacfn, monkeypatch):
    monkeypatch.setattr("pacfn.cli.writing.terminal._PATIENCE", 0)
    monkeypatch.setattr("pacfn.cli.writing.terminal._SLOW_TRIAL", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    said = [
        pacfn(f"curve {name} --seed 1 --trials 2 --sizes 1,2").err.count("--traced")
        for name in ("pacfn:box_pac", "pacfn:box_pac --traced", "box")
    ]
    assert said == [1, 0, 0]


def test_progress_shows_on_a_terminal_and_stays_out_of_the_data(tmp_path, pacfn, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    line = "curve interval --seed 1 --trials 50 --sizes 5,9 --format csv"
    ours, theirs = pty.openpty()
    with start(line, tmp_path, stderr=theirs) as process:
        assert process.stdout.read() == pacfn(line).out
    assert b"100%" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("program", [COMMAND[1:], [str(Path(sys.executable).with_name("pacfn"))]])
def test_ctrl_c_during_the_imports_is_quiet(program, tmp_path):
    (tmp_path / "numpy.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    ran = subprocess.run(
        [sys.executable, *program, "list"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (ran.returncode, ran.stderr) == (130, b"")
