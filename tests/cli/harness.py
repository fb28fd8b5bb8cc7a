"""Runs the program in a scratch directory. meson names the programs in the environment."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from subprocess import PIPE

PROGRAM = os.path.abspath(os.environ["CLZIP_PROGRAM"])
FAULTY_PROGRAM = os.path.abspath(os.environ["CLZIP_FAULTY_PROGRAM"])  # see faults.c
TIMEOUT = 120


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="clzip-test-")
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, "/")
        self.outside = Path(scratch.name)
        self.start_afresh()
        # Under nohup or in the background these are ignored, which the program would inherit.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    def start_afresh(self):
        os.chdir(tempfile.mkdtemp(dir=self.outside))

    @contextlib.contextmanager
    def fresh(self, **labels):
        """A subtest in an empty directory."""
        with self.subTest(**labels):
            self.start_afresh()
            yield

    def require_tool(self, name):
        if not shutil.which(name) and not os.environ.get("CI"):
            self.skipTest(f"{name} is not installed")

    def start(self, *args, faults=None, env=None, program=PROGRAM, **how):
        settings = ("CUDA_DEVICE_MAX_CONNECTIONS", "GZIP", "SOURCE_DATE_EPOCH")
        inherited = {k: v for k, v in os.environ.items() if k not in settings}
        env = inherited | {"CLZIP_DEVICE": "cpu"} | (env or {})
        if faults is not None:
            program = FAULTY_PROGRAM
            env |= {"FAULTS": faults, "FAULTS_TRACE": str(self.outside / "trace")}
        how = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE} | how
        child = subprocess.Popen([program, *args], env=env, **how)
        self.addCleanup(child.__exit__, None, None, None)
        self.addCleanup(child.kill)
        return child

    def finish(self, child, status=0, feed=None):
        """Requires the exit status, and returns standard output and standard error."""
        out, err = child.communicate(feed, timeout=TIMEOUT)
        err = (err or b"").decode(errors="replace")
        self.assertEqual(child.returncode, status, err)
        return out, err

    def clzip(self, *args, status=0, feed=None, **how):
        return self.finish(self.start(*args, **how), status, feed)

    def out(self, *args, **how):
        """Standard output of a run that must succeed in silence."""
        out, err = self.clzip(*args, **how)
        self.assertEqual(err, "")
        return out

    def err(self, status, *args, **how):
        return self.clzip(*args, status=status, **how)[1]

    def start_until_stopped(self, *args, **how):
        child = self.start(*args, **how)
        state = os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        self.assertEqual(state.si_code, os.CLD_STOPPED, "the run never reached the fault")
        return child

    def resume(self, child, status):
        child.send_signal(signal.SIGCONT)
        return self.finish(child, status)[1]

    def traced(self, *calls):
        """Which of these calls the last run with faults made, in order."""
        return [call for call in (self.outside / "trace").read_text().split() if call in calls]

    def terminal(self):
        terminal = Terminal()
        self.addCleanup(os.close, terminal.master)
        self.addCleanup(os.close, terminal.fd)
        return terminal


class Terminal:
    END = b"<end of output>"

    def __init__(self):
        self.master, self.fd = os.openpty()
        self.screen = b""

    def wait_for(self, text):
        while text not in self.screen:
            assert select.select([self.master], [], [], TIMEOUT)[0], (text, self.screen)
            self.screen += os.read(self.master, 4096)

    def contents(self):
        os.write(self.fd, self.END)
        self.wait_for(self.END)
        return self.screen.removesuffix(self.END)
