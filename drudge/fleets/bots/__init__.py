"""The bot files that `drudge fleet --bot` knows by name."""
