import honeblas as hb
import numpy as np
import pytest
from support import check, device, host, numbers

C = np.complex64
N = 6

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])
both_triangles = pytest.mark.parametrize("triangle", ["lower", "upper"])


def inside(triangle, n=N):
    return np.tri(n, dtype=bool) if triangle == "lower" else np.tri(n, dtype=bool).T


def only(triangle, a):
    """What a routine must not read is NaN."""
    return np.where(inside(triangle), a, np.nan).astype(a.dtype)


def band_of(a, below, above):
    ab = np.full((below + above + 1, a.shape[1]), np.nan, a.dtype)
    for (i, j), value in np.ndenumerate(a):
        if -above <= i - j <= below:
            ab[above + i - j, j] = value
    return ab


def stored(storage, triangle, a, place):
    if storage == "dense":
        return place(only(triangle, a))
    if storage == "band":
        bands = (2, 0) if triangle == "lower" else (0, 2)
        return hb.banded(place(band_of(a, *bands)), *bands)
    if storage == "packed":
        return hb.packed(place(a.T[inside(triangle).T]))
    return hb.packed(place(a[inside(triangle)]), order="C")


all_storages = pytest.mark.parametrize("storage", ["dense", "band", "packed", "packed by rows"])


def narrow(dtype):
    return np.triu(np.tril(numbers((N, N), dtype), 2), -2)


def solvable(triangle, dtype=np.float32):
    a = narrow(dtype) * inside(triangle)
    np.fill_diagonal(a, [1, -1, 2])
    return a


@both_places
def test_vector_updates(place):
    x, y = numbers((3, 9)), numbers((3, 9))
    target = place(y)
    assert hb.axpy(place(x)[0], target, alpha=2) is target
    check(target, y + 2 * x[0])
    check(hb.axpby(place(x)[:, ::-1], place(y), alpha=2, beta=-3), 2 * x[:, ::-1] - 3 * y)
    check(hb.scal(place(x), alpha=np.float32(0.5)), x / 2)
    check(hb.had(place(x), place(y), place(y), alpha=2, beta=1), 2 * x * y + y)
    check(hb.div(place(x), place(np.full(9, 4, np.float32))), x / 4)


def test_a_scalar_on_the_device_is_a_factor():
    x, two = numbers(9), np.ones(2, np.float32)
    scale = hb.dot(device(two), device(two))
    check(hb.had(scale, device(x)), 2 * x)
    check(hb.had(device(x), 2.0), 2 * x)
    target = device(x)
    check(hb.div(target, scale, out=target), x / 2)


@both_places
def test_division_by_zero(place):
    x, y = place(np.float32([0, 1, 6])), place(np.float32([0, 0, 2]))
    check(hb.div(x, y), np.float32([np.nan, np.inf, 3]))
    check(
        hb.div_no_nan(x, y, place(np.ones(3, np.float32)), alpha=2, beta=1), np.float32([1, 1, 7])
    )
    check(hb.div_no_nan(x, 0), np.zeros(3, np.float32))


def test_complex_scalars():
    x = numbers(9, C)
    for alpha in (1 + 2j, C(1 + 2j), np.array(1 + 2j)):
        check(hb.scal(device(x), alpha=alpha), x * C(1 + 2j))


@both_places
def test_swap_and_rot_on_columns_of_one_array(place):
    a = numbers((9, 2))
    both = place(a)
    hb.swap(both[:, 0], both[:, 1])
    check(both, a[:, ::-1])
    hb.rot(both[:, 1], both[:, 0], c=2, s=3)
    check(both[:, ::-1], a @ np.float32([[2, -3], [3, 2]]))


@both_places
def test_reductions(place):
    x, y = numbers((3, 9), C), numbers(9, C)
    magnitudes = abs(x.real) + abs(x.imag)
    check(hb.dot(place(x), place(y)), x @ y)
    check(hb.dot(hb.conjugated(place(y)), place(y)), np.vdot(y, y))
    check(hb.asum(place(x)), magnitudes.sum(-1))
    check(hb.iamax(place(x)), magnitudes.argmax(-1))
    check(hb.iamin(place(x)), magnitudes.argmin(-1))
    norms = host(hb.nrm2(place(x)))
    assert norms.dtype == np.float32
    np.testing.assert_allclose(norms, np.linalg.norm(x, axis=-1), rtol=1e-6)


@both_places
def test_making_rotations(place):
    a, b, c, s = (place(np.float32(v)) for v in ([3, 12], [4, 5], [0, 0], [0, 0]))
    hb.rotg(a, b, c, s)
    found = [host(a), host(c), host(s)]
    np.testing.assert_allclose(found, [[5, 13], [3 / 5, 12 / 13], [4 / 5, 5 / 13]], rtol=1e-6)

    d1, d2, x1, y1, x, y = (place(np.float32(v)[None]) for v in (1, 1, 4, 2, 4, 2))
    param = place(np.zeros((1, 5), np.float32))
    hb.rotmg(d1, d2, x1, y1, param)
    hb.rotm(x, y, param[0])
    assert (host(x), host(y), host(x1)) == (5, 0, 5)


@both_places
def test_copy(place):
    a = numbers((2, N, N))
    check(hb.copy(place(a)[0].T, alpha=2), 2 * a[0].T)
    check(hb.copy(place(a), dtype=np.float16), a.astype(np.float16))
    check(hb.copy(place(a)[0, ::-1, 0]), a[0, ::-1, 0])
    square = place(a[0])
    check(hb.copy(square.T, out=square), a[0].T)
    check(hb.copy(hb.triangular(place(a), "upper")), np.triu(a))
    ap = place(numbers(N * (N + 1) // 2))
    hb.copy(place(a[0]), hb.symmetric(hb.packed(ap), "upper"))
    check(ap, a[0].T[inside("lower")])


@both_places
def test_gemv(place):
    a, x, y = numbers((5, 7)), numbers((3, 7)), numbers((3, 5))
    check(hb.gemv(place(a), place(x), place(y), alpha=2, beta=3), 2 * x @ a.T + 3 * y)


@pytest.mark.parametrize("order", "CF")
def test_gemv_of_a_band(order):
    a, x = np.triu(np.tril(numbers((8, 5), C), 1), -2), numbers(8, C)
    band = hb.banded(device(band_of(a, 2, 1).copy(order)), 2, 1, rows=8)
    check(hb.gemv(band, x[:5]), a @ x[:5])
    check(hb.gemv(band.H, x), a.conj().T @ x)


@all_storages
@both_triangles
def test_gemv_of_a_hermitian_matrix(storage, triangle):
    a, x = narrow(C), numbers(N, C)
    a = a + a.conj().T
    marked = hb.hermitian(stored(storage, triangle, a, device), triangle)
    check(hb.gemv(marked, x), a @ x)
    check(hb.gemv(marked.T, x), a.T @ x)


@all_storages
@both_triangles
@both_places
def test_triangle_and_vectors(storage, triangle, place):
    a, x = solvable(triangle), numbers((2, N))
    marked = hb.triangular(stored(storage, triangle, a, place), triangle)
    check(hb.trmv(marked, place(x)), x @ a.T)
    check(hb.trsv(marked, place(x @ a.T)), x)
    product = place(x @ a)
    check(hb.trsv(marked.T, product, out=product), x)


@both_places
def test_rank_updates(place):
    x, y, a = numbers(N, C), numbers(N, C), numbers((N, N), C)
    check(hb.ger(x, hb.conjugated(y), place(a), alpha=2), a + 2 * np.outer(x, y.conj()))
    a = a + a.conj().T
    lower = inside("lower")
    check(hb.syr(x, hb.symmetric(place(a), "lower")), a + np.outer(x, x) * lower)
    check(hb.syr(x, hb.hermitian(place(a), "lower")), a + np.outer(x, x.conj()) * lower)
    half = C(1j) * np.outer(x, y.conj())
    ap = hb.hermitian(hb.packed(place(a[lower]), order="C"), "lower")
    check(hb.syr2(x, y, ap, alpha=1j), (a + half + half.conj().T)[lower])


@both_places
def test_gemm(place):
    a, b, c = numbers((3, N, N))
    check(hb.gemm(place(a), place(b), place(c), alpha=2, beta=-1), 2 * a @ b - c)
    upper = hb.gemm(place(a), place(b), hb.symmetric(place(c), "upper"))
    check(upper, np.where(inside("upper"), a @ b, c))
    a = a + a.T
    check(hb.gemm(place(b), hb.symmetric(place(only("upper", a)), "upper")), b @ a)


def test_rank_k_updates():
    (a, b), c = numbers((2, N, 4), C), np.eye(N, dtype=C)
    lower = inside("lower")
    check(hb.syrk(a, hb.symmetric(device(c), "lower"), beta=1), c + a @ a.T * lower)
    check(hb.syrk(a, hb.hermitian(device(c), "lower"), alpha=2), 2 * a @ a.conj().T * lower)
    half = a @ b.conj().T
    check(hb.syr2k(a, b, hb.hermitian(device(c), "lower")), (half + half.conj().T) * lower)


@both_places
def test_triangle_and_matrices(place):
    a, b = solvable("lower"), numbers((2, N, 4))
    bt = b.transpose(0, 2, 1).copy()
    marked = hb.triangular(place(only("lower", a)), "lower")
    check(hb.trmm(marked, place(b), alpha=2), 2 * a @ b)
    check(hb.trmm(marked, place(bt), side="right"), bt @ a)
    check(hb.trsm(marked, place(bt @ a), side="right"), bt)
    check(hb.trsm(marked, place(bt[0, 0] @ a), side="right"), bt[0, 0])
    check(hb.trsm(marked, place(a @ bt[0, 0])), bt[0, 0])
    product = place(a @ b)
    assert hb.trsm(marked, product, out=product) is product
    check(product, b)
    unit = np.tril(a, -1) + np.eye(N, dtype=np.float32)
    check(hb.trmm(hb.triangular(place(a), "lower", unit=True), place(b)), unit @ b)
