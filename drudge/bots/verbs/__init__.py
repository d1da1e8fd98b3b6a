"""What a bot can see and do, a file for each feature: a mixin of Bot, and its events."""
