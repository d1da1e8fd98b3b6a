"""From a datagram to a player in the world: the handshake, the sessions and the character screen."""
