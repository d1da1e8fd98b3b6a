"""A thin layer over OpenGL and vispy's gloo. It uses only OpenGL 2.1, which is what macOS offers."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image
from vispy import gloo
from vispy.gloo import gl
from vispy.gloo.context import FakeCanvas

from common.errors import DrudgeError
from common.geometry import Vec3
from services.view.array_math import Array
from services.view.shader_programs import Program, Sampling, source_of

NO_OPENGL_ADVICE: Final = (
    "Install or update the graphics driver (on Linux, Mesa), "
    "or play without a window: drudge play --headless."
)

_SOFTWARE_RENDERERS: Final = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_NEEDED: Final = ("GL_ARB_texture_float", "GL_ARB_framebuffer_object")
# OpenGL 2.1 promises less than these, though every driver with the extensions above is thought to give more.
_LEAST: Final = {
    gl.GL_MAX_TEXTURE_SIZE: (2048, "textures of 2,048 pixels a side"),
    gl.GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS: (1, "textures in vertex shaders"),
}
MOST_ATTRIBUTES: Final = 5  # of any program
_RGBA8: Final = 0x8058
_DEPTH_CLAMP: Final = 0x864F
_DEPTH_COMPONENT24: Final = 0x81A6
_TEXTURE_MAX_LEVEL: Final = 0x813D
_TEXTURE_MAX_ANISOTROPY: Final = 0x84FE

_assigned: WeakKeyDictionary[Any, dict[str, object]] = WeakKeyDictionary()  # each program's uniforms


class Attribute(NamedTuple):
    name: str
    numbers: int  # floats
    buffer: int  # gloo's id
    stride: int
    offset: int


class DrawCall(NamedTuple):
    attributes: Sequence[Attribute]  # all in one buffer
    indices: Any  # a gloo.IndexBuffer of 32-bit numbers that has been uploaded
    offset: Vec3 | None = None  # for the program's u_offset


def renderer_name() -> str:
    return str(gl.glGetParameter(gl.GL_RENDERER))


def version() -> str:
    return str(gl.glGetParameter(gl.GL_VERSION))


def is_software() -> bool:
    return any(name in renderer_name().lower() for name in _SOFTWARE_RENDERERS)


def assign(program: Any, **uniforms: Any) -> None:
    """Set those of the uniforms that the program declares, unless they have these values already."""
    assigned = _assigned.setdefault(program, {})
    for name, value in uniforms.items():
        if name in program:
            plain = value.tobytes() if isinstance(value, np.ndarray) else value
            if assigned.get(name) != plain:
                assigned[name], program[name] = plain, value


class Gpu:
    """The current OpenGL context. Raises DrudgeError if it is too old to draw the world."""

    def __init__(self) -> None:
        self._extensions = str(gl.glGetParameter(gl.GL_EXTENSIONS)).split()
        missing = [name for name in _NEEDED if name not in self._extensions]
        missing += [what for limit, (least, what) in _LEAST.items() if gl.glGetParameter(limit) < least]
        if missing:
            raise DrudgeError(
                f"OpenGL on '{renderer_name()}' is too old: it lacks {missing[0]}. {NO_OPENGL_ADVICE}"
            )
        self.sampling = best_sampling(self._extensions)
        self.software = is_software()
        self.largest_texture = int(gl.glGetParameter(gl.GL_MAX_TEXTURE_SIZE))
        self.largest_picture = int(gl.glGetParameter(gl.GL_MAX_RENDERBUFFER_SIZE))
        self.draw_calls = 0  # since the start
        self._canvas = FakeCanvas()
        self._canvas.flush()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LEQUAL)  # terrain is painted in layers at one depth
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)  # shaders give premultiplied colours
        if "GL_ARB_depth_clamp" in self._extensions:
            gl.glEnable(_DEPTH_CLAMP)  # the near plane cuts no hole in a wall beside the camera

    def program(self, which: Program) -> Any:
        """Compiled now, so that no frame has to wait for it. Raises DrudgeError if the driver refuses it."""
        program = gloo.Program(*source_of(which, self.sampling))
        try:
            self.upload(program)
        except RuntimeError as error:
            raise DrudgeError(
                f"OpenGL on '{renderer_name()}' refuses the {which.name} shader "
                f"({' '.join(str(error).split())}). {NO_OPENGL_ADVICE}"
            ) from None
        return program

    def upload(self, *objects: Any) -> None:
        """Do now the work that gloo would put off until the first draw."""
        for each in objects:
            self._canvas.context.glir.associate(each.glir)
        self._canvas.flush()

    def clear(self, size: tuple[int, int], colour: tuple[float, float, float]) -> None:
        self._canvas.context.flush_commands()
        gl.glViewport(0, 0, *size)
        gl.glDepthMask(True)
        gl.glClearColor(*colour, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)

    def set_mode(self, *, blend: bool, write_depth: bool, cull: bool = True) -> None:
        (gl.glEnable if blend else gl.glDisable)(gl.GL_BLEND)
        (gl.glEnable if cull else gl.glDisable)(gl.GL_CULL_FACE)
        gl.glDepthMask(write_depth)

    def draw(self, program: Any, indices: Any = None) -> None:
        self.draw_calls += 1
        program.draw("triangles", indices)
        _disable_attributes()

    def draw_each(self, program: Any, calls: Iterable[DrawCall]) -> None:
        """As `draw` for each, but gloo sets the program and its textures up only for the first.

        The rest need only their buffers, which saves most of the time.
        """
        self._canvas.context.flush_commands()
        find = self._canvas.context.shared.parser.get_object
        compiled = find(program.id)
        places: dict[str, int] = {}  # of the attributes
        for attributes, indices, offset in calls:
            self.draw_calls += 1
            if offset:
                compiled.set_uniform("u_offset", "vec3", np.array(offset, np.float32))
            if not places:
                for name, numbers, *buffer in attributes:
                    compiled.set_attribute(name, f"vec{numbers}" if numbers > 1 else "float", buffer)
                    places[name] = gl.glGetAttribLocation(compiled.handle, name)
                compiled._pre_draw()  # gloo's own draw would unbind a texture afterwards
            else:
                find(attributes[0].buffer).activate()
                for name, numbers, _, stride, start in attributes:
                    if places[name] >= 0:
                        gl.glVertexAttribPointer(places[name], numbers, gl.GL_FLOAT, False, stride, start)
            find(indices.id).activate()
            gl.glDrawElements(gl.GL_TRIANGLES, indices.size, gl.GL_UNSIGNED_INT, None)
        gl.check_error("after drawing")
        _disable_attributes()

    def mipmapped_texture(self, width: int, height: int, levels: int) -> Any:
        """An empty texture. gloo knows nothing of mipmaps, so they are set up behind its back."""
        texture = gloo.Texture2D(
            shape=(height, width, 4), internalformat="rgba8", interpolation="linear", wrapping="repeat"
        )
        self.upload(texture)
        self._bind(texture)
        for level in range(1, levels):
            shape = (height >> level, width >> level)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, level, _RGBA8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, shape)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, _TEXTURE_MAX_LEVEL, levels - 1)
        # Finer filters would halve a software renderer's frame rate, and Mesa's anisotropic one shows seams.
        smooth = gl.GL_LINEAR_MIPMAP_NEAREST if self.software else gl.GL_LINEAR_MIPMAP_LINEAR
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, smooth)
        if not self.software and "GL_EXT_texture_filter_anisotropic" in self._extensions:
            gl.glTexParameterf(gl.GL_TEXTURE_2D, _TEXTURE_MAX_ANISOTROPY, 8.0)
        return texture

    def write_mipmaps(self, texture: Any, x: int, y: int, premultiplied: Array, levels: int) -> None:
        self._bind(texture)
        image = Image.frombytes("RGBa", (premultiplied.shape[1], len(premultiplied)), premultiplied.tobytes())
        for level in range(levels):
            image = image.reduce(2) if level else image
            rgba = np.asarray(image)
            gl.glTexSubImage2D(
                gl.GL_TEXTURE_2D, level, x >> level, y >> level, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, rgba
            )

    def offscreen(self, size: tuple[int, int]) -> Any:
        """A frame buffer to draw into within a `with`. Raises DrudgeError if it is too large."""
        if max(size) > self.largest_picture:
            raise DrudgeError(
                f"OpenGL on '{renderer_name()}' draws at most {self.largest_picture:,} pixels a side. "
                "Lower width and height under [view] in the settings."
            )
        shape = size[::-1]
        colour, depth = gloo.RenderBuffer(shape, "color"), gloo.RenderBuffer(shape, "depth")
        depth.glir.command("SIZE", depth.id, shape, _DEPTH_COMPONENT24)  # gloo would give it 16 bits
        buffer = gloo.FrameBuffer(colour, depth)
        self.upload(buffer)
        return buffer

    def read_pixels(self, size: tuple[int, int]) -> Array:
        """Rows of red, green and blue, from the top."""
        self._canvas.flush()
        data = gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 4)[::-1, :, :3]

    def _bind(self, texture: Any) -> None:
        self._canvas.context.shared.parser.get_object(texture.id).activate()


def _disable_attributes() -> None:
    """gloo leaves them enabled, and some drivers then read on in a buffer that is too short, or deleted."""
    for attribute in range(MOST_ATTRIBUTES):
        gl.glDisableVertexAttribArray(attribute)


def best_sampling(extensions: list[str]) -> Sampling:
    """The best way of sampling that compiles. A driver may list an extension yet refuse its function."""
    *better, plain = Sampling.offered(extensions)
    return next((each for each in better if _compiles(source_of(Program.OUTLINE, each).fragment)), plain)


def _compiles(fragment_source: str) -> bool:
    shader = gl.glCreateShader(gl.GL_FRAGMENT_SHADER)
    gl.glShaderSource(shader, fragment_source)
    gl.glCompileShader(shader)
    compiled = bool(gl.glGetShaderParameter(shader, gl.GL_COMPILE_STATUS))
    gl.glDeleteShader(shader)
    return compiled
