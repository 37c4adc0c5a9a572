import honeblas
import pyopencl as cl
import pytest


@pytest.fixture(scope="session")
def queue():
    return honeblas.default_queue()


@pytest.fixture
def other_queue(queue):
    return cl.CommandQueue(queue.context)


@pytest.fixture
def unordered_queue(queue):
    flag = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    if not queue.device.queue_properties & flag:
        pytest.skip("the device has no out-of-order queues")
    return cl.CommandQueue(queue.context, properties=flag)


@pytest.fixture
def gate(queue):
    """An event that holds work back until `open_gate`."""
    event = cl.UserEvent(queue.context)
    yield event
    if event.command_execution_status != cl.command_execution_status.COMPLETE:
        event.set_status(cl.command_execution_status.COMPLETE)
