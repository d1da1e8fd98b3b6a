"""What both the simulation and the view ask of the DAT files. `atlas.Atlas` is the way in."""
