import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from ctxfs.server.proxy import windows

posix = pytest.mark.skipif(os.name == "nt", reason="needs signals")

ECHO = "import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)"
SKIPS_A_LINE = "input(); print(input(), flush=True); input()"
# Like npx, it runs the real server as a child. Neither heeds the end of its input, or SIGTERM.
STUBBORN = """
import os, signal, subprocess, sys, threading
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-c", "import threading; threading.Event().wait()"])
print(os.getpid(), child.pid, flush=True)
"""
FOREVER = "threading.Event().wait()"


def run(wrap, code, *arguments, **options):
    command = [*wrap, "--", sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, timeout=30, **{"input": b"", **options})


def start(command):
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def survivors(processes):
    def runs(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(300):
        if not (processes := [p for p in psutil.wait_procs(processes, 0.05)[1] if runs(p)]):
            break
    for process in processes:
        process.kill()
    return processes


def test_bytes_pass_both_ways(wrap):
    sent = b'banner\r\n\xff\xfe\n{"id": 1,  "method":"x/y"}\n\n' + b"z" * 3_000_000 + b"\nunended"
    assert run(wrap, ECHO, input=sent).stdout == sent


def test_a_result_outlives_a_proxy_that_is_killed_as_soon_as_it_has_replied(wrap, store):
    log = "".join(f"step {n}: built target_{n}\n" for n in range(200_000))
    call = {"id": 1, "method": "tools/call", "params": {"name": "build"}}
    result = {"id": 1, "result": {"content": [{"type": "text", "text": log}]}}
    with start([*wrap, "--", sys.executable, "-c", SKIPS_A_LINE]) as proxy:
        proxy.stdin.write(f"{json.dumps(call)}\n{json.dumps(result)}\n".encode())
        proxy.stdin.flush()
        [block] = json.loads(proxy.stdout.readline())["result"]["content"]
        proxy.kill()
    assert store.text(store.get(block["text"].split()[1])) == log


def test_arguments_stderr_and_the_exit_status_are_the_servers(wrap):
    code = "import sys; sys.stderr.write('|'.join(sys.argv[1:])); sys.exit(7)"
    done = run(wrap, code, "--help", "--", "a b", "--tools", "")
    assert (done.returncode, done.stdout, done.stderr) == (7, b"", b"--help|--|a b|--tools|")


@posix
def test_a_server_ended_by_a_signal_looks_so_to_the_host(wrap):
    assert run(wrap, "import os; os.kill(os.getpid(), 9)").returncode == -9


@posix
def test_the_server_gets_the_hosts_signal_and_its_last_words_arrive(wrap):
    code = (
        # A handler could miss a signal that comes just before a blocking read.
        "import signal, sys\n"
        "signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})\n"
        "print('ready', flush=True); signal.sigwait({signal.SIGTERM}); print('bye'); sys.exit(3)"
    )
    with start([*wrap, "--", sys.executable, "-c", code]) as proxy:
        proxy.stdout.readline()
        proxy.terminate()
        assert (proxy.stdout.read(), proxy.wait()) == (b"bye\n", 3)


@pytest.mark.parametrize("ending", ["hang up", "terminate", "kill", "server exits"])
def test_no_orphan_is_left(wrap, ending):
    code = STUBBORN + ("sys.stdin.readline()" if ending == "server exits" else FOREVER)
    with start([*wrap, "--", sys.executable, "-c", code]) as proxy:
        proxy.stdout.readline()
        family = psutil.Process(proxy.pid).children(recursive=True)
        assert len(family) >= 2
        {
            "hang up": proxy.stdin.close,
            "terminate": proxy.terminate,
            "kill": proxy.kill,
            "server exits": lambda: os.write(proxy.stdin.fileno(), b"\n"),
        }[ending]()
        assert survivors([psutil.Process(proxy.pid), *family]) == []


@posix
def test_no_orphan_is_left_by_a_killed_host_even_if_its_pipes_stay_open(wrap):
    host = [sys.executable, "-c", "import subprocess, sys; subprocess.call(sys.argv[1:])"]
    with start([*host, *wrap, "--", sys.executable, "-c", STUBBORN + FOREVER]) as started:
        started.stdout.readline()
        family = psutil.Process(started.pid).children(recursive=True)
        started.send_signal(signal.SIGKILL)
        assert len(family) >= 3
        assert survivors(family) == []


def test_a_small_call_loads_nothing_heavy(wrap):
    call = b'{"id":1,"method":"tools/call","params":{"name":"a"}}\n'
    server = """input(); print('{"id":1,"result":{"content":[{"type":"text","text":"ok"}]}}')"""
    done = run([wrap[0], "-X", "importtime", *wrap[1:]], server, input=call)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b'"ok"' in done.stdout
    assert "ctxfs.server.proxy.exchange" in loaded
    assert not loaded & {"click", "mcp", "numpy", "pydantic", "sqlite3", "tiktoken", "whoosh"}


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ([], 2, "name the server to run"),
        (["--tool", "--", "x"], 2, "unrecognized arguments: --tool"),
        (["--", "no-such-server"], 127, "cannot start 'no-such-server'"),
    ],
)
def test_a_wrong_command_line_is_explained_on_stderr(wrap, words, status, said):
    done = subprocess.run([*wrap, *words], capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr


def test_a_batch_files_arguments_are_quoted_for_cmd():
    words = ["C:\\Program Files\\npx.cmd", "-y", "a?b=1&c", "", 'say "hi"', "my dir\\", "%PATH%"]
    assert windows.batch_line(words).partition(" /c ")[2] == (
        r'""C:\Program Files\npx.cmd" -y "a?b=1&c" "" "say ""hi""" "my dir\\"'
        ' "%%cd:~,%PATH%%cd:~,%""'
    )
    with pytest.raises(OSError, match="line break"):
        windows.batch_line(["npx.cmd", "a\nb"])


@pytest.mark.skipif(os.name != "nt", reason="needs cmd.exe")
def test_a_batch_file_gets_its_arguments_as_text(wrap, project):
    (project / "show.py").write_text("import sys; print('|'.join(sys.argv[1:]), end='')")
    (project / "show.cmd").write_text(f'@"{sys.executable}" show.py %*')
    words = ["a?b=1&c", "%PATH%", "my dir\\"]
    done = subprocess.run([*wrap, "--", "show", *words], capture_output=True, text=True, input="")
    assert done.stdout == "|".join(words)
