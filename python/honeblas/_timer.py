"""The device's time for whole calls."""

from typing import final

import pyopencl as cl

from ._errors import refusal
from ._process import enter, leave
from ._queues import station_of


@final
class Timer:
    """Measures the device's time for the calls that any thread makes on a queue in a `with` block.

    The end of the block waits for them. Compiling, transfers, and waiting for other commands are
    not counted. The queue must have `command_queue_properties.PROFILING_ENABLE`.

    Attributes:
        seconds: The sum of the calls' times, once the block has ended.
    """

    seconds: float

    def __init__(self, queue: cl.CommandQueue) -> None:
        if not isinstance(queue, cl.CommandQueue):
            raise refusal("queue", f"must be a pyopencl.CommandQueue, not {type(queue)}")
        if not queue.properties & cl.command_queue_properties.PROFILING_ENABLE:
            raise refusal("queue", "must be made with PROFILING_ENABLE, to be timed")
        self._queue = queue

    def __enter__(self) -> "Timer":
        enter()
        try:
            station_of(self._queue).start_timers()
        finally:
            leave()
        return self

    def __exit__(self, *_: object) -> None:
        enter()
        try:
            self.seconds = station_of(self._queue).stop_timers()
        finally:
            leave()
