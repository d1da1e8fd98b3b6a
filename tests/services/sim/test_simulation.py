"""How the sim comes to know its accounts."""

import pytest

from common.bus import topics
from common.bus.reliable_channel import Joined
from common.errors import DrudgeError
from tests.services.sim.rig import Rig

LINKS = [topics.LinkFigures(account, "choosing", account.title()) for account in ("alda", "brom", "cato")]


@pytest.mark.parametrize("asks_after", range(4))
def test_no_character_is_said_to_be_missing_while_net_has_named_only_some(asks_after):
    """A sim that starts just after net can hear of one login before it hears the list of them all."""
    rig = Rig(start=None)
    from_net = [Joined(1), topics.LinkChanged("alda", "choosing", "Alda"), topics.NetHealth(LINKS), None]
    for number, message in enumerate(from_net):
        if number == asks_after:
            rig.sim.from_client(2, topics.Describe(()))
        if message:
            rig.sim.from_net(message)
        for told in rig.sim.tick():
            rig.replica.apply(told)
            rig.replica.choose("account:cato")
    assert rig.replica.choose("account:cato").name == "Cato"
    with pytest.raises(DrudgeError, match="Choose from: Alda, Brom, Cato"):
        rig.replica.choose("Dagna")
