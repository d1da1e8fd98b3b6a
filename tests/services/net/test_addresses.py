from unittest.mock import Mock

from common.errors import DrudgeError
from services.net.addresses import Addresses


def test_each_address_has_its_turn_however_the_name_server_shuffles_them():
    addresses = Addresses(
        Mock(side_effect=[["a", "b", "c"], ["b", "a", "c"], ["c", "b", "a"], ["b", "c", "a"], ["a"]])
    )
    tried = []
    for _ in range(4):
        tried.append(addresses.choose("alda"))
        addresses.refresh()
    assert tried == ["a", "b", "c", "a"]


def test_the_one_that_answered_comes_first_for_every_account():
    addresses = Addresses(lambda: ["a", "b"])
    assert [addresses.choose("alda"), addresses.choose("alda")] == ["a", "b"]
    addresses.answered("alda", "b")
    assert [addresses.choose("berit"), addresses.choose("alda")] == ["b", "b"]


def test_a_server_that_moves_is_followed_and_a_failed_look_up_forgets_nothing():
    addresses = Addresses(Mock(side_effect=[DrudgeError(), ["a"], DrudgeError(), ["b"]]))
    tried = [addresses.choose("alda")]
    for _ in range(3):
        addresses.refresh()
        tried.append(addresses.choose("alda"))
        addresses.answered("alda", tried[-1])
    assert tried == [None, "a", "a", "b"]
