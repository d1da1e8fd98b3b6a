"""The built-in server and its island, so that Drudge runs with no ACE server and no game files."""
