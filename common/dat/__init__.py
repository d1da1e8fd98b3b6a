"""The game's data files. `library.Dats` is the entry point; the other modules hold the records it returns."""
