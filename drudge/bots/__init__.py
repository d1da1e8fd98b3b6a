"""The bot API, and what runs people's scripts. Import from `drudge`, not from here."""
