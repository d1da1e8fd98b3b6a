"""What a world holds, as data: the part of ACE that lives in its world database."""
