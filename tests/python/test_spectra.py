"""Eigenvalues, the SVD, pinv and matrix_rank beside NumPy. Most cases are float64, as each type costs
kernels. Vectors are not unique, so they are judged by what they must satisfy.
"""

import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
from honeblas import linalg
from pyopencl.array import Array, to_device
from pyopencl.tools import SVMAllocator
from support import device, host, open_gate, repeated
from test_linalg import PLACES, close, compare, normal

SMALL, LARGE = 6, 70  # orders that the library solves by different methods

SPECTRA = {
    "clustered": lambda n: 1 + 1e-14 * np.arange(n),
    "repeated": lambda n: 1.0 + np.arange(n) % 2,
    "graded": lambda n: np.logspace(0, -18, n),
    "deficient": lambda n: np.maximum(np.arange(n) - n // 2, 0.0),
    "zero": np.zeros,
    "huge": lambda n: 1e300 * np.linspace(1, 2, n),
    "tiny": lambda n: 1e-300 * np.linspace(1, 2, n),
}


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def mirrored(a):
    return a + adjoint(a)


def with_values(rows, cols, values):
    u, v = (np.linalg.qr(normal(size, len(values)))[0] for size in (rows, cols))
    return u * values @ v.T


def within_rounding(found, expected, size, a):
    assert found.shape == expected.shape
    bound = 10 * max(a.shape[-2:]) * np.finfo(a.dtype).eps * size
    assert np.max(abs(found - expected), initial=0) <= bound


def check_orthonormal(q, a):
    product = adjoint(q) @ q
    within_rounding(product, np.broadcast_to(np.eye(q.shape[-1]), product.shape), 1, a)


def fetched(result, expected, place):
    assert result._fields == getattr(expected, "_fields", result._fields)
    assert all(type(x) is (Array if place is device else np.ndarray) for x in result)
    arrays = [x.get() if place is device else x for x in result]
    assert [(x.shape, x.dtype) for x in arrays] == [(x.shape, x.dtype) for x in expected]
    return arrays


def check_eigh(place, a, operand=None, uplo="L"):
    operand = place(a) if operand is None else operand
    expected = np.linalg.eigh(a)
    w, v = fetched(linalg.eigh(operand, uplo), expected, place)
    size = np.max(abs(expected[0]), initial=0)
    assert np.all(np.diff(w) >= 0)
    for values in w, host(linalg.eigvalsh(operand, UPLO=uplo)):
        within_rounding(values, expected[0], size, a)
    within_rounding(a @ v, v * w[..., None, :], size, a)
    check_orthonormal(v, a)


def check_svd(place, a, full=False, operand=None, hermitian=False):
    operand = place(a) if operand is None else operand
    expected = np.linalg.svd(a, full)
    u, s, vh = fetched(linalg.svd(operand, full, hermitian=hermitian), expected, place)
    size, count = np.max(expected[1], initial=0), s.shape[-1]
    assert np.all(np.diff(s) <= 0) and np.all(s >= 0)
    for values in s, host(linalg.svd(operand, full, False, hermitian)):
        within_rounding(values, expected[1], size, a)
    within_rounding(u[..., :count] * s[..., None, :] @ vh[..., :count, :], a, size, a)
    check_orthonormal(u, a)
    check_orthonormal(adjoint(vh), a)


@PLACES
@pytest.mark.parametrize("shape", [(6, 6), (2, 3, 6, 6), (1, 1), (0, 0), (2, 0, 0), (0, 4, 4)])
def test_eigh(place, shape):
    check_eigh(place, mirrored(normal(*shape)))


@PLACES
@pytest.mark.parametrize(
    "shape", [(6, 6), (9, 6), (6, 9), (2, 3, 9, 6), (6, 1), (3, 0), (2, 0, 3), (0, 4, 2)]
)
def test_functions_of_any_shape(place, shape):
    a = normal(*shape)
    for full in (False, True):
        check_svd(place, a, full)
    close(linalg.svdvals(place(a)), np.linalg.svd(a, compute_uv=False), place)
    compare("pinv", place, a)
    close(linalg.matrix_rank(place(a)), np.full(shape[:-2], min(shape[-2:]), np.int64)[()], place)


@pytest.mark.parametrize("order", [SMALL, LARGE])
@pytest.mark.parametrize("spectrum", SPECTRA)
def test_hard_spectra(spectrum, order):
    values = SPECTRA[spectrum](order)
    q = np.linalg.qr(normal(order, order))[0]
    signs = 1 if spectrum == "clustered" else np.where(np.arange(order) % 3, 1, -1)
    check_eigh(device, mirrored(q * (values * signs / 2) @ q.T))
    check_svd(device, with_values(order, order, values))


def test_badly_scaled_rows_and_columns():
    scales = np.logspace(-100, 100, SMALL)
    a = mirrored(normal(SMALL, SMALL)) * np.outer(scales, scales)
    check_eigh(device, a)
    check_svd(device, normal(9, SMALL) * scales)


@PLACES
def test_only_one_triangle_is_read(place):
    a, below = mirrored(normal(2, 6, 6)), np.tri(6, k=-1, dtype=bool)
    lower, upper = place(np.where(below.T, np.nan, a)), place(np.where(below, np.nan, a))
    check_eigh(place, a, lower)
    check_eigh(place, a, upper, "u")
    check_svd(place, a, operand=lower, hermitian=True)
    close(linalg.pinv(lower, hermitian=True), np.linalg.inv(a))
    close(linalg.matrix_rank(lower, hermitian=True), np.int64([6, 6]))


def test_complex_single_precision():
    a = normal(2, 6, 6, dtype=np.complex64)
    check_eigh(device, mirrored(a), device(np.triu(mirrored(a)) + 1j * np.eye(6, dtype="F")), "U")
    check_svd(device, a)
    a[..., 0] = a[..., 1]
    close(linalg.pinv(device(a)), np.linalg.pinv(a, 1e-5))
    close(linalg.matrix_rank(device(a)), np.int64([5, 5]))


def test_types():
    whole = np.array([[2, 1], [1, 3]])
    for name in ("eigvalsh", "pinv", "matrix_rank"):
        for a in whole, whole > 1, whole.astype(">f8"):
            compare(name, np.asarray, a)
    for name in ("eigh", "svd", "pinv", "matrix_rank"):
        for refused in (whole.astype(np.float16), device(whole)):
            with pytest.raises(TypeError, match="must be float32, float64"):
                getattr(linalg, name)(refused)


@PLACES
def test_any_strides(place):
    a = normal(3, 12, 12)
    operand = place(a.copy())
    for cut in (
        lambda x: x[1, :6, :6].T,
        lambda x: x[::-2, 1::2, ::-2],
        lambda x: x.transpose((1, 2, 0))[:2, :3],
    ):
        check_svd(place, cut(a), operand=cut(operand))
        close(linalg.eigvalsh(cut(operand)), np.linalg.eigvalsh(cut(a)))
    check_svd(place, repeated(a[0, :6, :6], 2), operand=repeated(operand[0, :6, :6], 2))
    np.testing.assert_array_equal(host(operand), a)


@pytest.mark.parametrize("scale", [1, 1e-290, 1e290])
@pytest.mark.parametrize("shape", [(9, 6), (6, 9)])
def test_deficient_rank(shape, scale):
    a = np.stack([with_values(*shape, np.arange(rank) + 1.0) for rank in range(7)]) * scale
    close(linalg.matrix_rank(device(a)), np.arange(7))
    close(linalg.pinv(device(a), rtol=None), np.linalg.pinv(a, 1e-12))


@PLACES
def test_tolerances(place):
    a = np.stack([np.diag([8, 4, 2, 1, 1e-9, 0.0])] * 2)
    for tol in (0, 2, 1.5, 9, -1, np.inf, [0.5, 4], [[1e-12], [3], [5]]):
        given = tol if np.ndim(tol) == 0 else place(np.array(tol))
        close(linalg.matrix_rank(place(a), given), np.linalg.matrix_rank(a, tol), place)
        expected = np.linalg.matrix_rank(a, 8 * np.array(tol))
        close(linalg.matrix_rank(place(a), rtol=given), expected, place)
    for rcond in (0, 0.25, 1e-6, 1, np.array([0.125, 0.5])):
        given = rcond if np.ndim(rcond) == 0 else place(rcond)
        close(linalg.pinv(place(a), given), np.linalg.pinv(a, rcond), place)
        close(linalg.pinv(place(a), rtol=given), np.linalg.pinv(a, rcond), place)


def test_the_default_cutoffs():
    a = np.diag([1, 1, 1, 1, 1.2e-15, 0.9e-15])
    assert np.count_nonzero(linalg.pinv(a)) == 5
    assert np.count_nonzero(linalg.pinv(a, rtol=None)) == linalg.matrix_rank(a) == 4


@PLACES
@pytest.mark.parametrize(("a", "rank"), [([0, 1e-200], 1), ([0.0, 0], 0), (3.0, 1), ([], 0)])
def test_the_rank_of_a_vector(place, a, rank):
    close(linalg.matrix_rank(place(np.array(a)), tol=5), np.int64(rank), place)


@PLACES
@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("shape", [(4, SMALL, SMALL), (5000, 2, 2), (4, LARGE, LARGE)])
def test_a_matrix_that_is_not_finite_is_named(place, value, shape):
    a = np.zeros(shape)
    a[[1, 3], 1, 0] = value
    cause = rf"did not converge: a\[1\] has an infinity or a NaN \(2 of the {len(a)} matrices fail"
    for function in (linalg.eigh, linalg.eigvalsh):
        with pytest.raises(np.linalg.LinAlgError, match=f"Eigenvalues {cause}"):
            function(place(a))
    for function in (linalg.svd, linalg.svdvals, linalg.pinv, linalg.matrix_rank):
        with pytest.raises(linalg.LinAlgError, match=f"SVD {cause}"):
            function(place(a))


def test_info_comes_with_no_wait_and_the_other_members_are_solved(gate):
    a, good = mirrored(normal(3, 6, 6)), [0, 2]
    a[1, 2, 2] = np.nan
    x, names = device(a), ("eigh", "eigvalsh", "svd", "svdvals", "pinv", "matrix_rank")
    results = [getattr(linalg, f"{name}_ex")(x, wait_for=[gate]) for name in names]
    assert all(array.events[-1].command_execution_status > 0 for r in results for array in r)
    open_gate(gate)
    for result in results:
        close(result.info, np.int32([0, 1, 0]))
    eigh, eigvalsh, svd, svdvals, pinv, rank = results
    for w in eigh.eigenvalues.get(), eigvalsh.eigenvalues.get():
        close(w[good], np.linalg.eigvalsh(a[good]))
        assert np.isnan(w[1]).all()
    for s in svd.S.get(), svdvals.S.get():
        close(s[good], np.linalg.svd(a[good])[1])
    close(pinv.inverse.get()[good], np.linalg.inv(a[good]))
    close(rank.rank.get()[good], np.int64([6, 6]))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: linalg.eigh(np.ones((2, 3))), "must be square"),
        (lambda: linalg.svd(np.ones((2, 3)), hermitian=True), "must be square"),
        (lambda: linalg.svdvals(np.ones(3)), "needs at least 2 axes"),
        (lambda: linalg.pinv(np.ones(3)), "needs at least 2 axes"),
    ],
)
def test_wrong_shapes(function, message):
    with pytest.raises(np.linalg.LinAlgError, match=message):
        function()


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        (lambda: linalg.eigh(np.eye(2), "lower"), "UPLO"),
        (lambda: linalg.pinv(np.eye(2), 0.1, rtol=0.1), "rtol"),
        (lambda: linalg.pinv(np.eye(2), np.nan), "rcond"),
        (lambda: linalg.pinv(np.eye(2), [0.1, 0.2]), "rcond"),
        (lambda: linalg.matrix_rank(np.eye(2), 0.1, rtol=0.1), "rtol"),
        (lambda: linalg.matrix_rank(np.eye(2), 1j), "tol"),
        (lambda: linalg.matrix_rank(np.eye(2), "small"), "tol"),
        (lambda: linalg.matrix_rank(np.eye(2), device(np.arange(2))), "tol"),
        (lambda: linalg.matrix_rank(np.ones((3, 2, 2)), rtol=[0.1, 0.2]), "rtol"),
    ],
)
def test_wrong_arguments(function, argument):
    with pytest.raises(hb.ArgumentError) as caught:
        function()
    assert caught.value.argument == argument


def test_an_out_of_order_queue(unordered_queue):
    a = normal(3, 9, 6)
    x = device(a, unordered_queue)
    close(linalg.pinv(x), np.linalg.pinv(a))
    close(linalg.matrix_rank(x), np.linalg.matrix_rank(a))


def test_results_come_from_the_operands_allocator(queue):
    if queue._get_cl_version() < (2, 0) or not queue.device.svm_capabilities:
        pytest.skip("the device has no SVM")
    x = to_device(queue, normal(6, 6), SVMAllocator(queue.context, queue=queue))
    for result in (*linalg.eigh_ex(x), *linalg.svd(x), linalg.pinv(x), linalg.matrix_rank(x)):
        assert isinstance(result.base_data, cl.SVMPointer)


def test_a_batch_is_one_call_of_the_library_and_allocates_nothing(other_queue, monkeypatch):
    a, calls, call = device(normal(2, 3, 6, 6), other_queue), [], hb._jobs.call
    linalg.eigh(a), linalg.svd(a)
    monkeypatch.setattr(hb._memory, "allocate", lambda *_: pytest.fail("it allocates"))
    monkeypatch.setattr(hb._jobs, "call", lambda *x: calls.append(x[0].function) or call(*x))
    linalg.eigh(a), linalg.svd(a)
    assert calls == ["heev", "gesvd"]
