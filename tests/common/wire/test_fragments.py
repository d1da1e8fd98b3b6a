import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.binary import Malformed
from common.wire.fragments import MAX_HELD, MAX_MESSAGE, Assembler, Fragment, split

sizes = st.lists(st.sampled_from([4, 13, 447, 448, 449, 896, 2000]), min_size=1, max_size=8)


@given(sizes, st.sampled_from([0, 1, 2**32 - 3]), st.randoms(use_true_random=False))
def test_each_message_comes_once_and_in_order(sizes, first, chance):
    messages = [bytes([index]) * (size - 1) + b"\xff" for index, size in enumerate(sizes)]
    fragments = [
        piece for number, message in enumerate(messages, first) for piece in split(message, number, 9)
    ] * 2
    chance.shuffle(fragments)
    assembler = Assembler(first)
    assert [message for fragment in fragments for message in assembler.add([fragment])] == messages
    assert assembler.held == 0


def test_skipping_frees_what_waited_and_forgets_the_rest():
    assembler = Assembler(0)
    assert assembler.add([split(bytes(900), 0, 9)[0], *split(b"two!", 2, 9), *split(b"four", 4, 9)]) == []
    assert (assembler.skip(), assembler.skip(), assembler.held) == ([b"two!"], [b"four"], 0)


def test_fragments_that_contradict_themselves_are_ignored():
    assembler = Assembler(0)
    first, second = split(bytes(500), 0, 9)
    nonsense = [Fragment(0, 0, 0, 9, b"x"), Fragment(0, 1, 1, 9, b"x"), first, Fragment(0, 3, 1, 9, b"x")]
    assert assembler.add(nonsense) == []
    assert assembler.add([second]) == [bytes(500)]


def test_the_limit_on_a_message():
    assert Assembler(0).add(split(bytes(MAX_MESSAGE), 0, 9)) == [bytes(MAX_MESSAGE)]
    with pytest.raises(Malformed, match="1 MiB"):
        Assembler(0).add([Fragment(0, 0xFFFF, 0, 9, b"")])


def test_the_limit_on_unfinished_messages():
    assembler = Assembler(0)
    with pytest.raises(Malformed, match="wait for missing"):
        assembler.add(Fragment(number, 2, 0, 9, b"") for number in range(MAX_HELD + 1))
    assert assembler.held == MAX_HELD
