"""How every object moves: the player, other players and creatures alike.

motion_world.py steps the actors, actor.py joins the motion layers of one object, and controller.py drives the
local player. docs/motion.md describes the layers.
"""
