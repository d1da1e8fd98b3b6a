"""Magic: `casting` takes a player through a cast, and `effects` carries out a spell, whoever cast it."""
