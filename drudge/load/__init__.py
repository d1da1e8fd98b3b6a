"""Load tests on Locust, which needs the extra `drudge[load]`. A locustfile makes a subclass of `BotUser`."""

from drudge.load.user import BotUser

__all__ = ["BotUser"]
