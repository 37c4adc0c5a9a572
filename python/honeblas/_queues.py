"""What honeblas keeps for a queue, and the queue of calls that name none."""

import threading
from typing import Literal, TypeAlias

import pyopencl as cl

from . import _core, _pointers, _process
from ._dtypes import DType
from ._errors import bad_choice, refusal
from ._memory import Pool

Math: TypeAlias = Literal["default", "tf32", "split", "half", "narrow"]

_MODES = {None: -1, "default": 0, "tf32": 1, "split": 2, "half": 3, "narrow": 4}


class Station:
    """A queue's handles, constants and idle buffers.

    It is an attribute of the queue and has no reference back, so it dies with the queue. There is a
    handle for each mode in use, as threads may want different modes at once.
    """

    def __init__(self, queue: cl.CommandQueue) -> None:
        out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        self.in_order = not queue.properties & out_of_order
        self.pool = Pool(queue, self.in_order)
        self.address = queue.int_ptr
        self.powers_of_half: dict[DType, cl.Buffer] = {}  # the weights of sums
        self._handles: dict[Math | None, _core.Handle] = {}
        self._timed: list[_core.Handle] | None = None  # keeps them beyond a release
        self._lock = threading.Lock()
        _process.release_at_exit(self)

    def release(self) -> None:
        self._handles.clear()
        self.pool.clear()
        self.powers_of_half.clear()
        _pointers.drop_finished()

    def handle(self, math: Math | None) -> "_core.Handle":
        try:
            return self._handles[math]
        except (KeyError, TypeError):
            if math not in list(_MODES):
                raise bad_choice("math", math, *_MODES) from None
        with self._lock:
            if (handle := self._handles.get(math)) is None:
                handle = _core.create_handle(self.address, _MODES[math])
                if self._timed is not None:
                    _core.start_timer(handle)
                    self._timed.append(handle)
                self._handles[math] = handle
            return handle

    def start_timers(self) -> None:
        with self._lock:
            if self._timed is not None:
                raise refusal("queue", "is already being timed")
            handles = list(self._handles.values())
            for handle in handles:
                _core.start_timer(handle)
            self._timed = handles

    def stop_timers(self) -> float:
        with self._lock:
            handles, self._timed = self._timed or [], None
        return sum(map(_core.stop_timer, handles), 0.0)


def station_of(queue: cl.CommandQueue | None) -> Station:
    station: Station | None = getattr(queue, "_honeblas", None)
    if station is None:
        if queue is None:
            raise refusal("queue", "must be given, since no operand has one")
        if not isinstance(queue, cl.CommandQueue):
            raise refusal("queue", f"must be a pyopencl.CommandQueue, not {type(queue)}")
        station = vars(queue).setdefault("_honeblas", Station(queue))
    return station


def release_memory(queue: cl.CommandQueue | None = None) -> None:
    """Frees the idle buffers, scratch memory and kernels kept for a queue, or for the default one.

    They also go when the queue does. Later calls on the queue work as before.
    """
    queue = _default if queue is None else queue
    if queue is not None:
        station_of(queue).release()


_default: cl.CommandQueue | None = None
_default_lock = threading.Lock()


def default_queue() -> cl.CommandQueue:
    """The queue of calls that have only NumPy operands and name no queue.

    It is made at the first need, on the device that HONE_DEVICE selects, or else on a GPU, or else
    on any device.
    """
    global _default
    with _default_lock:
        if _default is None:
            device = cl.Device.from_int_ptr(_core.find_device())
            context = cl.Context([device])  # on Intel's CPU runtime, a queue does not keep it
            _default = cl.CommandQueue(context)
            station_of(_default)  # from here on, a fork is noticed
        return _default
