"""VirindiTank routes: their files, and recording them."""
