"""The referee logs the movement reports that an honest client never sends. It changes nothing.

It shares no code with the simulation, so that a bug there cannot be hidden by the same bug here.
"""
