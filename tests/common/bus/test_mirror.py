from common.bus.mirror import BY_ACCOUNT, Mirror
from common.bus.topics import CharacterInfo


def test_a_name_goes_before_an_account_unless_an_account_is_asked_for():
    mirror = Mirror(print)
    for account, name in (("mule", "Berit"), ("berit", "+Sven")):
        mirror.apply(CharacterInfo(account, "in_world", name))
    asked = ("", "berit", "SVEN", "Mule", BY_ACCOUNT + "berit")
    assert [mirror.find(each).account for each in asked] == ["mule", "mule", "berit", "mule", "berit"]
    assert mirror.find("Zed") is None
