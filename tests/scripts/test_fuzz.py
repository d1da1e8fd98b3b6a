"""The fuzz targets on their samples, and on seeded mutations of them."""

from random import Random

import pytest

from scripts.fuzz import MAX_INPUT, TARGETS

EXTREMES = [bytes(4), b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0\0\xc0\x7f", b"\1\0\0\0", b"\0\x80"]


def mutated(sample, chance):
    data = bytearray(sample)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data) + 1)
        patch = chance.choice([chance.randbytes(1), chance.choice(EXTREMES)])
        data[at : at + chance.choice([len(patch)] * 6 + [0, 9, len(data)])] = patch
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_raises(name):
    check, chance = TARGETS[name].check, Random(name)
    samples = [sample[:MAX_INPUT] for sample in TARGETS[name].samples()]
    assert len(samples) > 10
    for sample in [b"", *samples]:
        check(sample)
    for _ in range(400):
        check(mutated(chance.choice(samples), chance))
