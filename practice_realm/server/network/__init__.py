"""From datagrams to a character in the world: the ports, each client's packet stream, and logging in."""
