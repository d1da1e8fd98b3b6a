"""Writes the DAT files that `common.dat` reads."""
