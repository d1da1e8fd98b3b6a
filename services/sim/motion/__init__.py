"""How every object moves: the player, other players and creatures alike.

stage.py ticks the actors, actor.py joins the layers of one object, and controller.py drives the local player.
"""
