"""Writes loot profiles as VirindiTank does."""

from drudge.loot.utl import parse_utl

SALVAGE_BLOCK = ["SalvageCombine", 38, 1, "1-6, 7-8, 9, 10", 1, 10, "1-10", 0]


def rule(name, action, *requirements, limit=None):
    """A requirement is its type and then its lines."""
    lines = [name, "", ";".join(map(str, (0, action, *(each[0] for each in requirements))))]
    lines += [] if limit is None else [limit]
    for _, *values in requirements:
        lines += [sum(len(str(value)) + 2 for value in values), *values]
    return lines


def utl(*rules, blocks=SALVAGE_BLOCK):
    lines = ["UTL", 1, len(rules), *(line for each in rules for line in each), *blocks]
    return "".join(f"{line}\n" for line in lines)


def rules_of(*rules):
    return parse_utl(utl(*rules)).rules
