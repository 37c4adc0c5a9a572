"""Keeps the events that later calls on an array must follow."""

from typing import Any

import pyopencl as cl


def record(events: list[cl.Event], event: cl.Event, awaited: list[cl.Event]) -> None:
    """Adds an event to an array's list, in place of those that it waited for.

    Array.add_event would keep the list short by blocking on old events.
    """
    if event not in events:
        events.append(event)
    for old in awaited:
        # The event of a transfer keeps host memory alive, and blocks if it is dropped too early.
        if old in events and (type(old) is cl.Event or old.command_execution_status <= 0):
            try:
                events.remove(old)
            except ValueError:  # another thread was first
                continue


def start_reads(buffer: Any, queue: int, event: cl.Event) -> bool:
    """Enters a queue in `buffer._honeblas_reads`. False if the buffer takes no attributes.

    That holds the last read by each in-order queue of an array on the buffer. Only a write must
    follow such a read, and in the array's events it would hold back other readers too.
    """
    if not hasattr(buffer, "__dict__"):
        return False
    reads = vars(buffer).setdefault("_honeblas_reads", {})
    for other, read in reads.copy().items():
        if read.command_execution_status <= 0 and reads.get(other) is read:
            reads.pop(other, None)
    reads[queue] = event
    return True
