"""The GLSL source of every shader program that the view compiles, for each kind of graphics driver."""

from collections.abc import Container
from enum import Enum
from importlib import resources
from typing import NamedTuple


class Program(Enum):
    """A shader program: the name of its two files in `shaders`, and the macros that it defines."""

    OUTDOOR = ("model",)
    INDOOR = ("model", "LAMPS")
    POSED = ("model", "POSED", "LAMPS")
    POSED_AND_DYED = ("model", "POSED", "LAMPS", "DYED")
    OUTLINE = ("model", "OUTLINE")
    TERRAIN_BASE = ("terrain",)
    TERRAIN_OVERLAY = ("terrain", "MASKED")
    SKY = ("sky",)
    PARTICLES = ("particles",)
    FLAT = ("flat",)


class Sampling(Enum):
    """The ways to sample a texture with given gradients, best first: an extension and its function."""

    TEXTURE_LOD = ("GL_ARB_shader_texture_lod", "texture2DGradARB")
    GPU_SHADER4 = ("GL_EXT_gpu_shader4", "texture2DGrad")  # Intel's Windows drivers have only this one
    PLAIN = ("", "")

    @classmethod
    def offered(cls, extensions: Container[str]) -> list["Sampling"]:
        return [each for each in cls if each is cls.PLAIN or each.value[0] in extensions]


class Source(NamedTuple):
    vertex: str
    fragment: str


def source_of(program: Program, sampling: Sampling) -> Source:
    name, *macros = program.value
    defines = "".join(f"#define {macro}\n" for macro in macros)
    fragments = ["shared.frag", *(["dyes.frag"] if "DYED" in macros else []), f"{name}.frag"]
    return Source(
        "#version 120\n" + defines + _text("shared.vert", f"{name}.vert"),
        "#version 120\n" + _directives(sampling) + defines + _text(*fragments),
    )


def _directives(sampling: Sampling) -> str:
    """A compiler that turns out not to know the extension gets plain sampling."""
    extension, function = sampling.value
    if not extension:
        return ""
    return f"#extension {extension} : enable\n#ifdef {extension}\n#define SAMPLE_GRAD {function}\n#endif\n"


def _text(*files: str) -> str:
    folder = resources.files("services.view") / "shaders"
    return "".join((folder / file).read_text("ascii") for file in files)
