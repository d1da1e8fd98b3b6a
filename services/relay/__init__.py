"""The relay: shows the several sims of a large fleet to views and bots as one."""
