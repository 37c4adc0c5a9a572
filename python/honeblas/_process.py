"""Keeps the process's exit, and forks, from crashing the driver.

PoCL compiles on threads of its own, and crashes if the process exits meanwhile. PyOpenCL aborts if
a daemon thread comes back from a transfer after the interpreter has gone.
"""

import atexit
import os
import sys
import threading
import time
import weakref
from typing import Protocol

from . import _core
from ._errors import Error

_MOST_SECONDS_AT_EXIT = 10  # work may wait for a user event that nobody will ever set


class Resource(Protocol):
    def release(self) -> None: ...


_resources: list[weakref.ref[Resource]] = []
_calls: list[None] = []  # an item for each call in progress: a counter that needs no lock
_in_use = False
_forked = False
_exiting_thread: int | None = None


def enter() -> None:
    """Starts a stretch of work with the driver, which `leave` ends."""
    if _forked:
        raise Error(
            'OpenCL was in use before this process was forked: start workers by "spawn"',
            "HONE_UNSUPPORTED",
        )
    if _exiting_thread is not None and _exiting_thread != threading.get_ident():
        raise SystemExit  # ends a daemon thread quietly
    _calls.append(None)


leave = _calls.pop


def release_at_exit(resource: Resource) -> None:
    global _in_use
    _in_use = True
    _resources.append(weakref.ref(resource, _resources.remove))


@atexit.register
def _await_quiet() -> None:
    global _exiting_thread
    if _forked:
        return
    _exiting_thread = threading.get_ident()
    deadline = time.monotonic() + _MOST_SECONDS_AT_EXIT
    while _calls and time.monotonic() < deadline:
        time.sleep(0.001)
    for reference in _resources.copy():
        if (resource := reference()) is not None:
            resource.release()
    while _core.count_busy_queues() and time.monotonic() < deadline:
        time.sleep(0.001)


def _note_fork() -> None:
    global _forked
    if _in_use:
        _forked = True
        _core.abandon_handles()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_note_fork)
