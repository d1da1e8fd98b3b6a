"""Hunts near where it began, with whatever the character has."""

import drudge


async def main(bot: drudge.Bot) -> None:
    await drudge.hunt(bot, report_every=None)
