from common.bus.replica import BY_ACCOUNT, WorldReplica
from common.bus.topics import CharacterInfo


def test_a_name_goes_before_an_account_unless_an_account_is_asked_for():
    replica = WorldReplica(print)
    for account, name in (("mule", "Berit"), ("berit", "+Sven")):
        replica.apply(CharacterInfo(account, "in_world", name))
    asked = ("", "berit", "SVEN", "Mule", BY_ACCOUNT + "berit")
    assert [replica.find(each).account for each in asked] == ["mule", "mule", "berit", "mule", "berit"]
    assert replica.find("Zed") is None
