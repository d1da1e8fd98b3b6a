"""ACE's datagrams, which both net and the practice realm read and write."""
