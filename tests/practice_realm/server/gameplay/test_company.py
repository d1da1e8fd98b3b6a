"""The recorded scenarios of trade, fellowships and channels, played to the realm."""

import re

from common.messages.chat import SystemChat
from practice_realm.server.rules.experience_sharing import Sharing
from practice_realm.server.rules.fellowship import FellowshipRule
from practice_realm.server.rules.trade import TradeRule
from tests.practice_realm.server.gameplay.gist import PLAYER_STATE, plain
from tests.practice_realm.server.gameplay.replay import Replay

READ_BY_CLIENTS = re.compile(r" is busy\.| is already a member| has declined | did not respond ")


def fellowship_of(player):
    party = player.rule(FellowshipRule).party
    return party and {
        "name": party.name,
        "leader": party.leader.guid,
        "members": sorted(member.guid for member in party.members),
        "share_xp": party.shares_experience,
        "even_share": party.sharing is Sharing.EVEN,
        "share_loot": party.shares_loot,
        "open": party.open,
    }


def trade_of(player):
    side = player.rule(TradeRule)
    trade = {"partner": player.trade_partner, "offered": sorted(side.offered), "accepted": side.accepted}
    return trade if player.trade_partner else None


class CompanyReplay(Replay):
    player_state = PLAYER_STATE | {"fellowship": fellowship_of, "trade": trade_of}

    def gist(self, message):
        if isinstance(message, SystemChat) and READ_BY_CLIENTS.search(message.text):
            return "SystemChat", plain(message)
        return super().gist(message)


def test_fellowship(gameplay_dats):
    replay = CompanyReplay("fellowship", gameplay_dats)
    number = {step["step"]: number for number, step in enumerate(replay.steps)}

    def wound(step):
        def set_health(replay):
            noted = replay.steps[step]["state"]["fellowship_second"]["vitals"]["health"]
            replay.player("fellowship_second").set_vital(1, noted["current"])

        return step, set_health

    before = dict(wound(step) for name, step in number.items() if name.startswith("a member's health"))
    before[number["a member earns experience for a kill"]] = lambda replay: (
        replay.player("fellowship_second").rule(FellowshipRule).share_kill(3000)
    )
    replay.check(before=before)


def test_channels(gameplay_dats):
    CompanyReplay("channels", gameplay_dats).check()


def test_trade(gameplay_dats):
    CompanyReplay("trade", gameplay_dats).check()


def test_a_trade_that_does_not_fit(gameplay_dats):
    CompanyReplay("timing", gameplay_dats).check(last=7)
