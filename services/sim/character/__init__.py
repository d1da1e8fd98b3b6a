"""One hosted character: its connection, its commands, and what every feature builds on."""
