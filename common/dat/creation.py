"""The character-creation table: what a new character may be, and where it starts."""

from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields
from common.geometry import Frame

if TYPE_CHECKING:
    from common.messages.objects import Model

CREATION_TABLE_ID: Final = 0x0E000002


class StartArea(NamedTuple):
    name: str
    places: tuple[tuple[int, Frame], ...]  # cell; frame


class Template(NamedTuple):
    """A profession: a ready-made way to spend a new character's credits."""

    name: str
    icon: int
    title: int
    strength: int
    endurance: int
    coordination: int
    quickness: int
    focus: int
    self: int
    trained: tuple[int, ...]
    specialized: tuple[int, ...]


class SkillCost(NamedTuple):
    """What a skill costs one heritage, in place of what the skill table says."""

    skill: int
    trained: int
    specialized: int  # on top of the cost of training


class HairStyle(NamedTuple):
    icon: int
    bald: bool
    setup: int
    model: "Model"


class Eyes(NamedTuple):
    icon: int
    bald_icon: int
    model: "Model"
    bald_model: "Model"


class FacePart(NamedTuple):
    icon: int
    model: "Model"


class Garment(NamedTuple):
    name: str
    clothing_table: int
    class_id: int


class Sex(NamedTuple):
    name: str
    scale: int  # per cent
    setup: int
    sound_table: int
    icon: int
    base_palette: int
    skin_palette_set: int
    effect_table: int
    motion_table: int
    combat_table: int
    model: "Model"
    hair_colours: tuple[int, ...]
    hair_styles: tuple[HairStyle, ...]
    eye_colours: tuple[int, ...]
    eyes: tuple[Eyes, ...]
    noses: tuple[FacePart, ...]
    mouths: tuple[FacePart, ...]
    headgear: tuple[Garment, ...]
    shirts: tuple[Garment, ...]
    trousers: tuple[Garment, ...]
    footwear: tuple[Garment, ...]
    clothing_colours: tuple[int, ...]


class Heritage(NamedTuple):
    name: str
    icon: int
    setup: int
    backdrop: int
    attribute_credits: int
    skill_credits: int
    start_areas: tuple[int, ...]  # indexes into the table's
    other_start_areas: tuple[int, ...]
    skill_costs: tuple[SkillCost, ...]
    templates: tuple[Template, ...]
    sexes: dict[int, Sex]


class CreationTable(Struct, frozen=True, gc=False):
    id: int
    start_areas: tuple[StartArea, ...]
    heritages: dict[int, Heritage]


def read_creation_table(r: Reader) -> CreationTable:
    id, _unused = r.u32(), r.u32()
    return CreationTable(id, fields.packed_list(r, _read_start_area), fields.packed_table(r, _read_heritage))


def _read_start_area(r: Reader) -> StartArea:
    return StartArea(fields.packed_string(r), fields.packed_list(r, lambda r: (r.u32(), fields.frame(r))))


def _read_heritage(r: Reader) -> Heritage:
    head = (fields.packed_string(r), *fields.u32s(r, 5), _ids(r), _ids(r))
    costs = fields.packed_list(r, lambda r: SkillCost(r.u32(), r.i32(), r.i32()))
    templates = fields.packed_list(r, _read_template)
    return Heritage._make((*head, costs, templates, fields.packed_table(r, _read_sex)))


def _read_template(r: Reader) -> Template:
    return Template._make((fields.packed_string(r), *fields.u32s(r, 8), _ids(r), _ids(r)))


def _read_sex(r: Reader) -> Sex:
    head = (fields.packed_string(r), *fields.u32s(r, 9), _model(r))
    hair = _ids(r), fields.packed_list(r, lambda r: HairStyle(r.u32(), r.u8() == 1, r.u32(), _model(r)))
    eyes = _ids(r), fields.packed_list(r, lambda r: Eyes(r.u32(), r.u32(), _model(r), _model(r)))
    face = [fields.packed_list(r, lambda r: FacePart(r.u32(), _model(r))) for _ in range(2)]
    clothes = [fields.packed_list(r, _read_garment) for _ in range(4)]
    return Sex._make((*head, *hair, *eyes, *face, *clothes, _ids(r)))


def _read_garment(r: Reader) -> Garment:
    return Garment(fields.packed_string(r), r.u32(), r.u32())


def _ids(r: Reader) -> tuple[int, ...]:
    return fields.u32s(r, fields.packed_count(r))


def _model(r: Reader) -> "Model":
    from common.messages.objects import Model  # and every other message, which the launcher does without

    r.align()
    return Model.read(r)
