"""VirindiTank's loot profiles (.utl): reading one, and finding the rule that decides about an item."""
