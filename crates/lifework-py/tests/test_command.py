import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import lifework as lw

LIFE = Path(sysconfig.get_path("scripts")) / "life"
GARDEN = Path(__file__).parents[3] / "samples/garden"


def test_the_installed_command_does_both_exercises_anywhere(tmp_path):
    def output(*arguments):
        return subprocess.run([LIFE, *arguments], cwd=tmp_path, check=True, capture_output=True).stdout

    garden, torus = lw.World.load(GARDEN), lw.World.random(9, 7, seed=1)
    garden.advance(100)
    torus.advance(3)
    assert output(GARDEN, "100") == garden.to_bytes("text")
    assert output("run", "--random", "9x7", "--seed", "1", "-n", "3", "--format", "bits") == torus.to_bytes(
        "bits"
    )


def test_a_wrong_call_is_explained_in_the_commands_own_words():
    done = subprocess.run(
        [sys.executable, "-m", "lifework", "run", "glider", "5"], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 2 and "put -n before" in done.stderr


@pytest.mark.parametrize("command", [[LIFE], [sys.executable, "-X", "utf8", "-m", "lifework"]])
def test_wildcards_are_expanded_only_where_no_shell_does_it(tmp_path, command):
    for name in ["a1.rle", "a2.rle"]:
        lw.World.load("block").save(tmp_path / name)
    call = [*command, "census", "--from", "a*.rle", "--format", "csv"]
    done = subprocess.run(call, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "xs4_33,block,2," in done.stdout if os.name == "nt" else "a*.rle: no such file" in done.stderr


def test_the_command_line_is_used_unless_other_arguments_have_been_set():
    def seen(setting):
        code = f"import sys, lifework.__main__ as life; {setting}; print(life._expanded_arguments())"
        return subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", code, "a b", "c"], encoding="utf-8"
        )

    assert seen("pass") == "['a b', 'c']\n"
    assert seen("sys.argv[1:] = ['d']") == "['d']\n"
    assert seen("sys.argv[1:] = []") == "[]\n"


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
def test_ctrl_c_ends_it_without_a_traceback():
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    call = [LIFE, "run", "--random", "9x9", "--seed", "1", "--every", "1"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == -signal.SIGINT
