"""Path finding: `planner.Planner` finds a path, and `walker.Walker` follows it."""
