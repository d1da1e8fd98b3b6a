"""The weenies, starting kit and placed objects of the island, and what other worlds get of them."""
