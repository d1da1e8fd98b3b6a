"""BSP trees. They can be long chains, so whatever walks one should keep its own stack."""

from collections.abc import Iterator
from enum import Enum
from typing import Final

from msgspec import Struct

from common.binary import Malformed, Reader
from common.dat import fields
from common.dat.fields import Plane, Sphere

MAX_BSP_DEPTH: Final = 4096

# Whether a front and a back child follow. Any other tag has neither.
_CHILDREN: Final = {
    "BPnn": (True, False),
    "BPIn": (True, False),
    "BpIN": (False, True),
    "BpnN": (False, True),
    "BPIN": (True, True),
    "BPnN": (True, True),
    "PORT": (True, True),
}


class Tree(Enum):
    CELL = "cell"
    PHYSICS = "physics"
    DRAWING = "drawing"


class BspNode(Struct, eq=False, gc=False):
    """A leaf has the tag LEAF and no plane. Cell trees have no spheres, and that of an empty leaf is junk."""

    tag: str
    plane: Plane = (0.0, 0.0, 0.0, 0.0)
    front: "BspNode | None" = None
    back: "BspNode | None" = None
    sphere: Sphere = Sphere((0.0, 0.0, 0.0), 0.0)
    polygons: tuple[int, ...] = ()  # keys; in the leaves of a physics tree, in the nodes of a drawing tree
    portals: tuple[tuple[int, int], ...] = ()  # (polygon key, portal number), in a PORT node
    index: int = 0
    solid: bool = False

    @property
    def leaf(self) -> bool:
        return self.tag == "LEAF"

    def walk(self) -> Iterator["BspNode"]:
        """This node and all below it, in file order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.back:
                stack.append(node.back)
            if node.front:
                stack.append(node.front)

    def __repr__(self) -> str:
        return f"<BspNode {self.tag}>"


def read_bsp(r: Reader, tree: Tree) -> BspNode:
    """A node's children lie between its head and its tail."""
    path = [_read_head(r, tree)]
    while True:
        node = path[-1]
        has_front, has_back = _CHILDREN.get(node.tag, (False, False))
        if has_front and node.front is None:
            node.front = _read_head(r, tree)
            path.append(node.front)
        elif has_back and node.back is None:
            node.back = _read_head(r, tree)
            path.append(node.back)
        else:
            _read_tail(r, tree, path.pop())
            if not path:
                return node
        if len(path) > MAX_BSP_DEPTH:
            raise Malformed(f"a BSP tree is over {MAX_BSP_DEPTH:,} levels deep")


def _read_head(r: Reader, tree: Tree) -> BspNode:
    tag = r.take(4)[::-1].decode("latin-1")
    if tag != "LEAF":
        return BspNode(tag, r.unpack(fields.FOUR_FLOATS))
    leaf = BspNode("LEAF", index=r.i32())
    if tree is Tree.PHYSICS:
        leaf.solid = r.i32() != 0
        leaf.sphere = fields.sphere(r)
        leaf.polygons = fields.u16s(r, r.u32())
    return leaf


def _read_tail(r: Reader, tree: Tree, node: BspNode) -> None:
    if node.leaf or tree is Tree.CELL:
        return
    node.sphere = fields.sphere(r)
    if tree is Tree.DRAWING:
        polygons = r.u32()
        portals = r.u32() if node.tag == "PORT" else 0
        node.polygons = fields.u16s(r, polygons)
        node.portals = fields.several(r, portals, lambda r: (r.u16(), r.u16()))
