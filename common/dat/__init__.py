"""The game's data files. `library.Dats` is the way in; the other modules hold the records it returns."""
