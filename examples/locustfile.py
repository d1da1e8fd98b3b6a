"""A load test on Locust, which docs/load-tests.md explains.

locust -f examples/locustfile.py --host HOST:PORT --web-host 127.0.0.1 --bot my_bot.py
"""

from drudge.load import BotUser


class Player(BotUser):
    """Runs the bot that --bot names, or else wanders."""
