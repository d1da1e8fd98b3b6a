"""The referee: it notes what an honest client never sends, and changes nothing.

It shares no code with the simulation, so that a fault there cannot excuse itself here.
"""
