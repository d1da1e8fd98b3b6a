from common.bus.replica import BY_ACCOUNT, WorldReplica
from common.bus.topics import CharacterInfo, ObjectInfo, ObjectSeen, ObjectsListed


def test_a_name_goes_before_an_account_unless_an_account_is_asked_for():
    replica = WorldReplica(print)
    for account, name in (("mule", "Berit"), ("berit", "+Sven")):
        replica.apply(CharacterInfo(account, "in_world", name))
    asked = ("", "berit", "SVEN", "Mule", BY_ACCOUNT + "berit")
    assert [replica.find(each).account for each in asked] == ["mule", "mule", "berit", "mule", "berit"]
    assert replica.find("Zed") is None


def test_those_who_see_the_same_of_an_object_share_one_copy():
    replica = WorldReplica(lambda _: None)
    replica.apply(ObjectSeen("a", ObjectInfo(7, "Door", "door")))
    replica.apply(ObjectsListed("b", [ObjectInfo(7, "Door", "door")]))
    replica.apply(ObjectSeen("c", ObjectInfo(7, "Door", "door", ethereal=True)))
    a, b, c = (replica.objects[account][7] for account in "abc")
    assert a is b
    assert (a.ethereal, c.ethereal) == (False, True)
