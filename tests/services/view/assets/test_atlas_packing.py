import random

from services.view.assets.atlas_packing import AtlasPacker, Tile


def new_packer(side=1024):
    return AtlasPacker((side, side), lambda width, height: (width, height))


def test_images_shrink_as_room_runs_short_and_never_overlap():
    packer, kept = new_packer(), []
    while packed := packer.add(len(kept), (100, 128)):
        kept.append(packed)
    sides = [packed.size[0] for packed in kept]
    assert sides == sorted(sides, reverse=True)
    assert set(sides) == {128, 64, 32}
    squares = [
        (x + across, y + down)
        for _, (x, y), (side, _) in kept
        for across in range(0, side, 32)
        for down in range(0, side, 32)
    ]
    assert len(squares) == len(set(squares)) == 32 * 32


def test_a_shrunk_image_is_asked_for_again_once_there_is_room():
    packer = new_packer()
    others = [packer.add(name, (512, 512)) for name in range(3)]
    small, whole = packer.add("large", (256, 256)), packer.add("small", (64, 64))
    assert (small.size, packer.find("large")) == ((64, 64), small.tile)
    others.clear()
    assert (packer.find("large"), packer.find("small")) == (None, whole.tile)
    assert packer.add("large", (256, 256)).size == (256, 256)


def test_images_that_come_and_go_leave_all_the_room_free():
    packer, dice, kept = new_packer(), random.Random(1), {}
    for name in range(2000):
        size = dice.choice([16, 64, 128]), dice.choice([32, 128])
        kept[dice.randrange(50)] = packer.add(name, size)
    assert all(kept.values())
    kept.clear()
    assert packer.fullness == 0


def test_a_substitute_serves_until_there_is_room():
    packer = new_packer(32)
    other = packer.add("other", (32, 32))
    assert packer.add("late", (32, 32)) is None
    substitute = packer.substitute("late", Tile(0.0))
    assert packer.find("late") is substitute
    del other
    assert packer.find("late") is None
