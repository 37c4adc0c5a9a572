"""honeblas.linalg beside NumPy and SciPy. Most cases are float64, since each type costs kernels."""

import pickle

import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
import scipy.linalg
from honeblas import linalg
from pyopencl.array import Array, to_device
from pyopencl.tools import SVMAllocator
from support import device, host, open_gate, repeated

_random = np.random.default_rng(2)

PLACES = pytest.mark.parametrize("place", [np.asarray, device], ids=["host", "device"])


def normal(*shape, dtype=np.float64):
    values = _random.normal(size=shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * _random.normal(size=shape)
    return values.astype(dtype)


def definite(*shape, dtype=np.float64):
    a = normal(*shape, dtype=dtype)
    return a @ a.conj().swapaxes(-1, -2) + np.eye(shape[-1], dtype=dtype)


def close(result, expected, place=None):
    """Device results are read by `get`, which refuses gaps."""
    if isinstance(expected, tuple):
        assert len(result) == len(expected)
        assert getattr(result, "_fields", None) == getattr(expected, "_fields", None)
        for pair in zip(result, expected):
            close(*pair, place)
        return
    if place is not None:
        assert type(result) is (Array if place is device else type(expected))
    result = result.get() if isinstance(result, Array) else result
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    tolerance = 2e-3 if expected.dtype in (np.float32, np.complex64) else 1e-10
    size = np.max(abs(expected), initial=0, where=np.isfinite(expected))
    np.testing.assert_allclose(result, expected, rtol=0, atol=tolerance * size)


def compare(name, place, *arrays, **options):
    operands = [place(array.copy("K")) for array in arrays]
    result = getattr(linalg, name)(*operands, **options)
    close(result, getattr(np.linalg, name)(*arrays, **options), place)
    for operand, array in zip(operands, arrays):
        np.testing.assert_array_equal(host(operand), array)


@PLACES
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ((70, 70), (70,)),
        ((5, 5), (5, 3)),
        ((5, 5, 5), (5,)),
        ((5, 5, 5), (5, 5)),
        ((5, 5), (2, 5, 3)),
        ((2, 1, 5, 5), (3, 5, 2)),
        ((1, 1), (1,)),
        ((0, 0), (0,)),
        ((3, 0, 0), (0, 2)),
        ((0, 5, 5), (5, 1)),
        ((5, 5), (5, 0)),
    ],
)
def test_solve(place, a, b):
    compare("solve", place, normal(*a), normal(*b))


@PLACES
@pytest.mark.parametrize("shape", [(70, 70), (2, 3, 5, 5), (1, 1), (0, 0), (2, 0, 0), (0, 4, 4)])
def test_functions_of_a_square(place, shape):
    for name in ("inv", "det", "slogdet"):
        compare(name, place, normal(*shape))
    for upper in (False, True):
        compare("cholesky", place, definite(*shape), upper=upper)


@PLACES
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle_and_zeroes_the_other(place, upper):
    a = definite(2, 6, 6)
    other = np.tri(6, k=-1, dtype=bool) if upper else ~np.tri(6, dtype=bool)
    factor = host(linalg.cholesky(place(np.where(other, np.nan, a)), upper=upper))
    close(factor, np.linalg.cholesky(a, upper=upper))
    assert not factor[:, other].any()


@PLACES
@pytest.mark.parametrize("mode", ["reduced", "complete", "r", "raw"])
@pytest.mark.parametrize(
    "shape", [(9, 5), (5, 9), (6, 6), (2, 7, 3), (2, 3, 7), (4, 1), (3, 0), (0, 3), (0, 4, 2)]
)
def test_qr(place, mode, shape):
    compare("qr", place, normal(*shape), mode=mode)


@pytest.fixture(params=["copy", "r"])
def either_way(request, monkeypatch):
    """For its singular values, lstsq keeps a copy of a small matrix, and the R of a large one."""
    if request.param == "r":
        monkeypatch.setattr(linalg._least_squares, "_MOST_COPIED", 0)


def compare_lstsq(place, a, b, rcond=None):
    x, residuals, rank, s = np.linalg.lstsq(a, b, rcond)
    close(tuple(linalg.lstsq(place(a), place(b), rcond)), (x, residuals, np.int32(rank), s), place)


@PLACES
@pytest.mark.parametrize("shape", [(40, 6), (6, 9), (6, 6), (0, 3), (3, 0), (0, 0)])
@pytest.mark.parametrize("sides", [(), (3,), (0,)])
@pytest.mark.usefixtures("either_way")
def test_lstsq(place, shape, sides):
    compare_lstsq(place, normal(*shape), normal(shape[0], *sides))


@pytest.mark.parametrize(("rows", "cols"), [(40, 6), (6, 9)])
@pytest.mark.usefixtures("either_way")
def test_lstsq_of_deficient_rank(rows, cols):
    compare_lstsq(device, normal(rows, 3) @ normal(3, cols), normal(rows))
    compare_lstsq(device, np.zeros((rows, cols)), normal(rows))


@pytest.mark.parametrize("rcond", [None, -1, 0, 1e-12, 1e-6, 2])
@pytest.mark.usefixtures("either_way")
def test_rcond_decides_the_rank(rcond):
    compare_lstsq(np.asarray, np.eye(5, 3) * [1, 1e-9, 1e-3], normal(5), rcond)


def test_many_rows_in_single_precision_keep_their_rank():
    a = normal(100_000, 3, dtype=np.float32) * np.float32([1, 1e-3, 1])
    assert linalg.lstsq(a, a[:, 0]).rank == 3
    a[:, 2] = a[:, 0]
    assert linalg.lstsq(a, a[:, 0]).rank == 2


@pytest.mark.parametrize("shape", [(20_000, 30), (130_001, 12), (3, 64_000, 12)])
def test_long_constant_columns_have_rank_one(shape):
    a = np.ones(shape, np.float32)
    assert np.all(linalg.lstsq(a, a[..., :1]).rank == 1)
    errors = linalg.pinv(a) * shape[-2] * shape[-1] - 1
    assert np.sqrt(np.mean(errors**2)) < 1e-4


@pytest.mark.parametrize("order", ["C", "F"])
def test_qr_of_a_batch_whose_long_sums_are_cut(order):
    a = (normal(3, 2777, 20) + 1j * normal(3, 2777, 20)[::-1]).astype(np.complex64, order=order)
    q, r = linalg.qr(a)
    assert np.allclose(q @ r, a, atol=1e-4)
    assert np.allclose(q.conj().swapaxes(1, 2) @ q, np.eye(20), atol=1e-5)


@pytest.mark.usefixtures("either_way")
def test_lstsq_of_a_batch():
    a, b = normal(2, 1, 9, 4), normal(3, 9, 2)
    x, residuals, rank, s = linalg.lstsq(device(a), device(b))
    expected = np.linalg.pinv(a) @ b
    close(x, expected)
    close(residuals, ((a @ expected - b) ** 2).sum(-2))
    close(rank, np.full((2, 3), 4, np.int32))
    close(s, np.linalg.svd(a, compute_uv=False).repeat(3, 1))


@pytest.mark.parametrize(("of_a", "of_b"), [(1e308, 1e308), (2.0**-1060, 2.0**-1060), (1, 0)])
@pytest.mark.usefixtures("either_way")
def test_lstsq_near_the_ends_of_the_range(of_a, of_b):
    a, b = np.vander([0.5, 0.25, -0.75, 1], 2) / [1, 2], np.array([1, 0.5, 1, 0.75])
    x, _, rank, s = linalg.lstsq(device(a * of_a), b * of_b)
    close((x, rank), (np.linalg.lstsq(a, b, None)[0] * (of_b / of_a), np.int32(2)))
    np.testing.assert_allclose(s.get() / of_a, np.linalg.svd(a, compute_uv=False), rtol=1e-3)


@pytest.mark.parametrize("shape", [(40, 6), (6, 9)])
@pytest.mark.usefixtures("either_way")
def test_lstsq_computes_singular_values_at_their_first_use(shape, other_queue, monkeypatch):
    a, b = normal(*shape), normal(shape[0])
    expected, calls, find = np.linalg.svd(a, compute_uv=False), [], linalg._svd.find_values
    monkeypatch.setattr(linalg._svd, "find_values", lambda *x: calls.append(1) or find(*x))
    for use in (lambda s: s, lambda s: s[:], lambda s: s.copy(other_queue), hb.copy):
        x = device(a)
        *_, s = linalg.lstsq(x, b)
        assert (s.shape, s.dtype, calls) == (expected.shape, expected.dtype, [])
        x.set(np.zeros_like(a))
        close(use(s), expected)
        close(s, expected)
        assert calls.pop() and not calls


def test_complex_single_precision(monkeypatch):
    a, b = normal(7, 7, dtype=np.complex64), normal(7, 2, dtype=np.float32)
    compare("solve", device, a, b)
    compare("slogdet", device, a)
    compare("cholesky", device, definite(7, 7, dtype=np.complex64), upper=True)
    compare("qr", device, a[:, :4].copy())
    monkeypatch.setattr(linalg._least_squares, "_MOST_COPIED", 0)
    compare_lstsq(device, a[:, :4].copy(), b.astype(a.dtype))
    for trans in range(3):
        expected = scipy.linalg.lu_solve(scipy.linalg.lu_factor(a), b, trans)
        close(linalg.lu_solve(linalg.lu_factor(device(a)), b, trans), expected)


def test_types():
    whole = np.array([[2, 1], [1, 3]])
    compare("solve", np.asarray, whole.astype(np.int8), np.float32([1, 2]))
    compare("solve", device, whole.astype(np.float32), np.float64([1, 2]))
    compare("inv", np.asarray, whole.astype(">f8"))
    close(linalg.det([[True, False], [True, True]]), np.float64(1))
    assert linalg.lu_factor(whole)[0].dtype == np.float64
    assert linalg.lu_factor(whole.astype(np.float16))[0].dtype == np.float32
    for refused in (whole.astype(np.float16), whole.astype(np.longdouble), device(whole)):
        with pytest.raises(TypeError, match="must be float32, float64"):
            linalg.inv(refused)


def test_any_strides():
    a, b = normal(3, 12, 12), normal(12, 4)
    for cut in (lambda x: x[1].T, lambda x: x[::-2, 1::2, ::-2], lambda x: x.transpose((0, 2, 1))):
        order = cut(a).shape[-1]
        for place in (np.asarray, device):
            result = linalg.solve(cut(place(a)), place(b)[:order, ::2])
            close(result, np.linalg.solve(cut(a), b[:order, ::2]))
            close(linalg.qr(cut(place(a)), "raw"), np.linalg.qr(cut(a), "raw"))
    close(linalg.inv(repeated(device(a[0]), 2)), np.linalg.inv(repeated(a[0], 2)))


def test_a_determinant_does_not_overflow_on_the_way():
    close(linalg.det(np.diag([1e300, 1e300, -1e-300, 1e-300])), np.float64(-1))
    close(linalg.slogdet(np.ones((3, 3))), np.linalg.slogdet(np.ones((3, 3))))


@PLACES
@pytest.mark.parametrize("shape", [(70, 70), (7, 4), (4, 7), (2, 5, 5), (0, 0)])
def test_lu_factor(place, shape):
    a = normal(*shape)
    lu, piv = scipy.linalg.lu_factor(a)
    close(linalg.lu_factor(place(a)), (lu, piv.astype(np.int32)), place)


@PLACES
def test_factors_pass_to_and_from_scipy(place):
    a, b = normal(6, 6), normal(6)
    lu, piv = scipy.linalg.lu_factor(a)
    close(linalg.lu_solve((place(lu), place(piv)), b), np.linalg.solve(a, b), place)
    close(linalg.lu_solve((place(lu), piv.tolist()), b, 1), np.linalg.solve(a.T, b), place)
    a = definite(6, 6)
    for lower in (False, True):
        c, side = linalg.cho_factor(place(a), lower)
        assert side is lower
        close(scipy.linalg.cho_solve((host(c), lower), b), np.linalg.solve(a, b))
        close(linalg.cho_solve((c, lower), b), np.linalg.solve(a, b), place)


@pytest.mark.parametrize("name", ["lu", "cho"])
def test_overwriting(name):
    factor, solve = getattr(linalg, f"{name}_factor"), getattr(linalg, f"{name}_solve")
    a, b = definite(6, 6), normal(6, 2)
    x, y = device(np.repeat(a, 2, 0))[::2], device(b)
    close(solve(factor(x), y), np.linalg.solve(a, b))
    close((host(x), host(y)), (a, b))
    factors = factor(x, overwrite_a=True)
    assert factors[0] is x
    assert solve(factors, y, overwrite_b=True) is y
    close(y, np.linalg.solve(a, b))
    # What cannot hold the result is left alone.
    shared, narrow = repeated(device(a), 2), device(b.astype(np.float32))
    result = solve(factor(shared, overwrite_a=True), narrow, overwrite_b=True)
    close(result, np.linalg.solve(host(shared), host(narrow)))


def with_failures(count, *members):
    a = definite(count, 4, 4)
    a[members, 2, :] = a[members, :, 2] = 0
    return a


@PLACES
@pytest.mark.parametrize("count", [6, 5000])
def test_a_failure_names_its_member_and_column(place, count):
    a = place(with_failures(count, 3, 5))
    where = rf"a\[3\] has .* in column 2 \(2 of the {count} matrices fail\)"
    for function in (linalg.inv, lambda a: linalg.solve(a, np.zeros(4))):
        with pytest.raises(np.linalg.LinAlgError, match=f"Singular matrix: {where}"):
            function(a)
    for function in (linalg.cholesky, linalg.cho_factor):
        with pytest.raises(linalg.LinAlgError, match=f"not positive definite: {where}"):
            function(a)


def test_the_error_of_one_matrix():
    with pytest.raises(hb.Error) as caught:
        linalg.solve(np.ones((2, 2)), np.ones((2, 0)))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert type(copy) is linalg.LinAlgError
    assert str(copy) == "Singular matrix: a has a zero pivot in column 1"


def test_info_comes_with_no_wait_and_the_other_members_are_solved(gate):
    a, b, good = with_failures(4, 1), normal(4), [0, 2, 3]
    x, y, after = device(a), device(b), {"wait_for": [gate]}
    solved, inverted = linalg.solve_ex(x, y, **after), linalg.inv_ex(x, **after)
    factored, lu = linalg.cholesky_ex(x, **after), linalg.lu_factor_ex(x, **after)
    again = linalg.lu_solve(lu[:2], y, check_finite=False)
    others = linalg.det(x), linalg.qr(x).Q
    for array in (solved.solution, inverted.inverse, factored.factor, again, *others):
        assert array.events[-1].command_execution_status > 0
    open_gate(gate)
    for result in (solved, inverted, factored, lu):
        close(result.info, np.int32([0, 3, 0, 0]))
    close(solved.solution.get()[good], np.linalg.solve(a[good], b))
    close(again.get()[good], np.linalg.solve(a[good], b))
    close(inverted.inverse.get()[good], np.linalg.inv(a[good]))
    close(factored.factor.get()[good], np.linalg.cholesky(a[good]))


@PLACES
def test_lu_factor_warns_of_a_singular_matrix(place):
    with pytest.warns(scipy.linalg.LinAlgWarning, match="Diagonal number 2 is exactly") as caught:
        factors = linalg.lu_factor(place(np.ones((2, 2))))
    assert issubclass(caught[0].category, linalg.LinAlgWarning)
    assert caught[0].filename == __file__
    close(factors[0], np.float64([[1, 1], [1, 0]]))
    assert not np.isfinite(host(linalg.lu_solve(factors, [1.0, 2]))).any()


@PLACES
def test_a_nan_stays_in_its_member(place):
    a = place(np.stack([np.eye(2), np.diag([1, np.nan])]))
    for result in host(linalg.solve(a, np.eye(2))), host(linalg.inv(a)):
        assert np.array_equal(result[0], np.eye(2))
        assert np.isnan(result[1, 1, 1])


@PLACES
@pytest.mark.usefixtures("either_way")
def test_least_squares_refuses_a_result_that_is_not_finite(place):
    for value in np.nan, np.inf:
        with pytest.raises(linalg.LinAlgError, match=r"result\[1\] is not finite"):
            linalg.lstsq(place(np.stack([np.eye(2), np.diag([1, value])])), np.ones(2))
        with pytest.raises(linalg.LinAlgError, match="result is not finite"):
            linalg.lstsq(place(np.eye(3, 2)), [1, 1, value])
    huge = np.full(2, 1.5e308)
    close(linalg.lstsq(place(np.eye(2)), huge)[0], huge)  # only the check's sum overflows


@PLACES
def test_check_finite(place):
    good, bad = place(np.eye(2)), place(np.diag([1, np.inf]))
    for function, name in [
        (lambda: linalg.lu_factor(bad, overwrite_a=True), "a"),
        (lambda: linalg.cho_factor(bad), "a"),
        (lambda: linalg.lu_solve((good, [0, 1]), bad), "b"),
        (lambda: linalg.cho_solve((bad, True), good), "c"),
    ]:
        with pytest.raises(ValueError, match=f"{name} must not contain infs or NaNs"):
            function()
    assert np.isinf(host(linalg.lu_factor(bad, check_finite=False)[0])[1, 1])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: linalg.inv(np.ones(3)), r"a has shape \(3,\), and needs at least 2 axes"),
        (lambda: linalg.det(np.ones((2, 3))), "must be square"),
        (lambda: linalg.solve(np.ones((3, 2, 2)), np.ones((3, 2))), r"or \(\.\.\., 2, k\)"),
        (lambda: linalg.solve(np.ones((3, 2, 2)), np.ones((2, 2, 1))), "does not broadcast"),
        (lambda: linalg.lstsq(np.ones((3, 2)), np.ones(2)), r"must have shape \(3,\)"),
        (lambda: linalg.lu_solve((np.eye(2), [0]), np.ones(2)), "piv has shape"),
    ],
)
def test_wrong_shapes(function, message):
    with pytest.raises(np.linalg.LinAlgError, match=message):
        function()


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        (lambda: linalg.qr(np.eye(2), "economic"), "mode"),
        (lambda: linalg.lstsq(np.eye(2), np.ones(2), np.nan), "rcond"),
        (lambda: linalg.lu_solve((np.eye(2), [0, 1]), np.ones(2), "T"), "trans"),
        (lambda: linalg.lu_solve((np.eye(2), [1, 2]), np.ones(2)), "piv"),
        (lambda: linalg.lu_solve((np.eye(2), device(np.arange(2))), np.ones(2)), "piv"),
        (lambda: linalg.cho_solve(np.eye(2), np.ones(2)), "c_and_lower"),
        (lambda: linalg.inv("a"), "a"),
    ],
)
def test_wrong_arguments(function, argument):
    with pytest.raises(hb.ArgumentError) as caught:
        function()
    assert caught.value.argument == argument


def test_an_out_of_order_queue(unordered_queue):
    a, b = normal(70, 70), normal(70, 2)
    x, y = device(a, unordered_queue), device(b, unordered_queue)
    close(linalg.solve(x, y), np.linalg.solve(a, b))
    close(linalg.qr(x), np.linalg.qr(a))


def test_results_come_from_the_operands_allocator(queue):
    if queue._get_cl_version() < (2, 0) or not queue.device.svm_capabilities:
        pytest.skip("the device has no SVM")
    allocator = SVMAllocator(queue.context, queue=queue)
    a, b = definite(6, 6), normal(6)
    x = to_device(queue, a, allocator)
    close(linalg.solve(x, b), np.linalg.solve(a, b))
    results = [*linalg.solve_ex(x, b), *linalg.lstsq(x[:, :4], b), *linalg.lu_factor(x)]
    for result in (*results, *linalg.qr(x), linalg.cholesky(x), linalg.det(x), hb.mean(x, 0)):
        assert isinstance(result.base_data, cl.SVMPointer)


def test_a_repeated_call_allocates_nothing(other_queue, monkeypatch):
    a, b = device(definite(9, 9), other_queue), device(normal(9), other_queue)

    def run():
        linalg.solve(a, b), linalg.cholesky(a), linalg.qr(a, "r"), linalg.lstsq(a[:, :4], b)

    run()
    monkeypatch.setattr(hb._memory, "allocate", lambda *_: pytest.fail("it allocates"))
    run()
