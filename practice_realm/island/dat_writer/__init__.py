"""Writing DAT files: the mirror of `common.dat`."""
