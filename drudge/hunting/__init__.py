"""The hunter, which is a bot like any other: it uses nothing but what `drudge` exports.

Begin with hunter.py. Because `drudge` exports the hunter too, its names are looked up only inside functions.
"""
