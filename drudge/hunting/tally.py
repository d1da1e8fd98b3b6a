"""What a hunt has brought, and the lines that it prints."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass

import drudge
from drudge.hunting.plan import Plan
from drudge.hunting.waiting import now


@dataclass(frozen=True)
class HuntReport:
    """The totals of a hunt. It prints with the rates per hour."""

    seconds: float
    kills: int
    experience: int
    loot: int  # the value of all that was taken, in pyreals
    deaths: int

    def __str__(self) -> str:
        hours, minutes = divmod(int(self.seconds // 60), 60)
        totals = {"kills": self.kills, "experience": self.experience, "loot": self.loot}
        rates = (f"{name} {n:,} ({n * 3600 / max(self.seconds, 1):,.0f}/h)" for name, n in totals.items())
        return f"{hours}:{minutes:02}:{int(self.seconds % 60):02}, {', '.join(rates)}, deaths {self.deaths}"


class Tally:
    def __init__(self, bot: drudge.Bot, plan: Plan) -> None:
        self._bot, self._plan, self._began = bot, plan, now()
        self._first_xp = self._last_xp = bot.total_xp
        self.kills = self.loot = self.deaths = 0

    @property
    def seconds(self) -> float:
        return now() - self._began

    @property
    def over(self) -> bool:
        """Whether the hunt has had its minutes or its kills."""
        minutes, kills = self._plan.minutes, self._plan.kills
        return (minutes is not None and self.seconds >= minutes * 60) or (
            kills is not None and self.kills >= kills
        )

    def note_experience(self) -> None:
        """A report may be due while the character is out of the world, and its sheet is empty."""
        self._last_xp = max(self._last_xp, self._bot.total_xp)

    def report(self) -> HuntReport:
        self.note_experience()
        return HuntReport(self.seconds, self.kills, self._last_xp - self._first_xp, self.loot, self.deaths)

    async def keep_reporting(self) -> None:
        while seconds := self._plan.report_every:
            await asyncio.sleep(seconds)
            self.say(self.report())

    def say(self, text: object) -> None:
        """Names come from the server, so they are kept from steering the terminal."""
        if self._plan.report_every:
            line = f"{self._bot.name}: {text}"
            print("".join(char if char.isprintable() else "?" for char in line), flush=True)
