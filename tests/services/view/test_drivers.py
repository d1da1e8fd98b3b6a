"""Graphics drivers that lack something, imitated on Mesa."""

import subprocess
import sys

import numpy as np
import pytest

from common.errors import DrudgeError
from services.view.shader_programs import Program, Sampling, Source, source_of
from tests.reference import ROOT
from tests.services.view.fake_sim import town
from tests.services.view.render_harness import RenderHarness

LOD, SHADER4 = "GL_ARB_shader_texture_lod", "GL_EXT_gpu_shader4"
DRAW_A_FRAME = """
from services.view.gpu import Gpu
from services.view.window import Window
from tests.services.view.render_harness import RenderHarness
with Window((64, 64)):
    harness = RenderHarness(Gpu())
    print(harness.gpu.sampling.name, harness.render().std() > 20)
"""


@pytest.mark.posix
@pytest.mark.parametrize(
    ("lacking", "sampling"), [([LOD], Sampling.GPU_SHADER4), ([LOD, SHADER4], Sampling.PLAIN)]
)
def test_a_driver_without_the_extensions_draws_the_world(display, lacking, sampling):
    env = display.env | {"MESA_EXTENSION_OVERRIDE": " ".join(f"-{name}" for name in lacking)}
    done = subprocess.run(
        [sys.executable, "-c", DRAW_A_FRAME], env=env, cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.split() == [sampling.name, "True"], done.stderr


@pytest.mark.parametrize("sampling", [Sampling.GPU_SHADER4, Sampling.PLAIN])
def test_each_fallback_gives_the_same_picture_with_no_seams(harness, monkeypatch, sampling):
    monkeypatch.setattr(harness.gpu, "sampling", sampling)
    other = RenderHarness(harness.gpu)
    for at, height, pitch in (
        (town(100, 45, 20), 1.7, 0.1),
        (town(84, 20), 30, 0.5),
        (town(104, 82), 1, 0.2),
    ):
        for each in (harness, other):
            each.fly_to(at, height, pitch)
        difference = np.abs(harness.render() - other.render()).max(axis=2)
        assert difference.mean() < 0.5
        assert (difference > 24).mean() < 0.001


def test_an_extension_that_is_named_but_does_not_compile_is_passed_over(gpu, monkeypatch):
    from services.view.gpu import best_sampling

    def without_the_function(*variant):
        source = source_of(*variant)
        return source._replace(fragment=source.fragment.replace("texture2DGradARB", "absent"))

    assert best_sampling([LOD, SHADER4]) is Sampling.TEXTURE_LOD
    monkeypatch.setattr("services.view.gpu.source_of", without_the_function)
    assert best_sampling([LOD, SHADER4]) is Sampling.GPU_SHADER4


def test_a_refused_shader_is_one_message(gpu, monkeypatch):
    monkeypatch.setattr(
        "services.view.gpu.source_of", lambda *_: Source("void main() { no; }", "void main() {}")
    )
    with pytest.raises(DrudgeError, match=r"refuses the SKY shader .*graphics driver"):
        gpu.program(Program.SKY)


@pytest.mark.parametrize(
    ("limit", "value", "named"),
    [("GL_MAX_TEXTURE_SIZE", 1024, "2,048"), ("GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS", 0, "vertex shaders")],
)
def test_a_limit_that_is_too_low_is_named(gpu, monkeypatch, limit, value, named):
    from services.view.gpu import Gpu, gl

    real = gl.glGetParameter
    monkeypatch.setattr(
        gl, "glGetParameter", lambda name: value if name == getattr(gl, limit) else real(name)
    )
    with pytest.raises(DrudgeError, match=named):
        Gpu()


def test_a_picture_larger_than_the_driver_draws_is_refused(harness):
    with pytest.raises(DrudgeError, match="Lower width and height"):
        harness.gpu.offscreen((harness.gpu.largest_picture + 1, 8))
