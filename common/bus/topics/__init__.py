"""Every message on the bus, a file for each feature. This is public: add, never change.

Messages name their character by its `account`, which is known before the server has listed any names.
Add only streams, since a reader takes an unknown topic for one. The words of a Literal are frozen: say more
in a new field.
"""

# ruff: noqa: F403
from common.bus.topics.base import *
from common.bus.topics.casting import *
from common.bus.topics.chat import *
from common.bus.topics.combat import *
from common.bus.topics.effects import *
from common.bus.topics.fellowship import *
from common.bus.topics.items import *
from common.bus.topics.link import *
from common.bus.topics.lobby import *
from common.bus.topics.movement import *
from common.bus.topics.paths import *
from common.bus.topics.questions import *
from common.bus.topics.raw import *
from common.bus.topics.relay import *
from common.bus.topics.results import *
from common.bus.topics.sheet import *
from common.bus.topics.spell_book import *
from common.bus.topics.trade import *
from common.bus.topics.travel import *
from common.bus.topics.use import *
from common.bus.topics.vitals import *
from common.bus.topics.world import *
