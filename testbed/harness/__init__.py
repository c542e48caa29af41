"""Drives egrid and its peers on the emulated network, for the race and the tests."""
