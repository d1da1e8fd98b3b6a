"""The static world that the simulation and the view share. `static_world.StaticWorld` is the entry point."""
