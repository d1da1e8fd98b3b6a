"""The shaders, as a stricter compiler than Mesa's and the least of OpenGL 2.1 see them."""

import re
import shutil
import subprocess
from importlib import resources

import pytest

from services.view.shader_programs import Program, Sampling, source_of

VARIANTS = pytest.mark.parametrize(
    "source",
    [
        pytest.param(source_of(program, sampling), id=f"{program.name}-{sampling.name}")
        for program in Program
        for sampling in Sampling
    ],
)
# Drivers share one parser between versions of GLSL, and some refuse a later version's words in 1.20 too.
LATER_WORDS = """active buffer case coherent common filter flat image layout noperspective partition patch
    precise precision readonly resource restrict round sample shared smooth subroutine superp texture
    truncate uint unsigned writeonly"""
ROWS = {"mat3": 3, "mat4": 4}  # of four floats; any other type is taken to fill one


def declared(qualifier, text):
    return re.findall(rf"^{qualifier} (\w+) \w+;", text, re.MULTILINE)


def validate(folder, vertex, fragment):
    if not shutil.which("glslangValidator"):
        pytest.skip("glslangValidator is not installed")
    (folder / "shader.vert").write_text(vertex)
    (folder / "shader.frag").write_text(fragment)
    command = ["glslangValidator", "-l", "shader.vert", "shader.frag"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.posix
@VARIANTS
def test_glslang_compiles_and_links_it(source, tmp_path):
    """It does not know GL_EXT_gpu_shader4, whose one call is left to Mesa in test_drivers."""
    done = validate(tmp_path, *source)
    assert done.returncode == 0, done.stdout


@pytest.mark.posix
@VARIANTS
def test_it_converts_no_integer_to_a_float_unasked(source, tmp_path):
    """GLSL 1.10 forbids that altogether, and drivers disagree on where 1.20 allows it."""
    older = (
        text.replace("#version 120", "#version 110").replace("invariant gl_Position;", "") for text in source
    )
    done = validate(tmp_path, *older)
    assert done.returncode == 0, done.stdout


@VARIANTS
def test_it_keeps_within_the_least_that_opengl_promises(source):
    vertex, fragment = source
    assert sum(ROWS.get(kind, 1) for kind in declared("varying", vertex)) <= 32 // 4
    assert sum(ROWS.get(kind, 1) for kind in declared("uniform", vertex)) <= 512 // 4
    assert not set(LATER_WORDS.split()) & set(re.findall(r"\w+", re.sub("//.*", "", vertex + fragment)))


@VARIANTS
def test_every_attribute_is_disabled_after_a_draw(source):
    from services.view.gpu import MOST_ATTRIBUTES

    assert 0 < len(declared("attribute", source.vertex)) <= MOST_ATTRIBUTES


def test_every_shader_file_is_in_some_program():
    everything = "".join("".join(source_of(program, Sampling.PLAIN)) for program in Program)
    for file in (resources.files("services.view") / "shaders").iterdir():
        assert file.read_text("ascii") in everything, file.name
