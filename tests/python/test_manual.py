import re
import runpy
from pathlib import Path

import honeblas
import numpy as np
import pytest
from sklearn.decomposition import PCA

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/python.md").read_text()


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/python-linalg.md", "docs/python-networks.md"]
)
def test_the_samples_run(page):
    samples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert samples
    exec("\n".join(samples), {})  # noqa: S102


def test_every_name_is_documented():
    for name in honeblas.__all__:
        assert getattr(honeblas, name).__doc__, name
        assert name == "Marked" or re.search(rf"[`.]{name}[`(]", MANUAL), name


def test_every_name_of_linalg_is_documented():
    manual = (ROOT / "docs/python-linalg.md").read_text()
    for name in honeblas.linalg.__all__:
        assert getattr(honeblas.linalg, name).__doc__, name
        assert re.search(rf"[`.]{name}[`(]", manual), name


def test_the_least_squares_example(capsys):
    runpy.run_path(str(ROOT / "examples/least_squares.py"))
    assert "rank 11" in capsys.readouterr().out


def test_the_pca_example(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.argv", ["pca.py", str(tmp_path / "pca.png")])
    found = runpy.run_path(str(ROOT / "examples/pca.py"))
    assert "Two components hold 28.5% of the variance" in capsys.readouterr().out
    assert (tmp_path / "pca.png").read_bytes().startswith(b"\x89PNG")
    expected = PCA(2, svd_solver="full").fit_transform(found["pixels"])
    np.testing.assert_allclose(abs(found["scores"].get()), abs(expected), atol=0.01)


def test_the_layer_example(capsys):
    runpy.run_path(str(ROOT / "examples/layer.py"))
    assert capsys.readouterr().out.startswith("(256, 512) float16 on ")
