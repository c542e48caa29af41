"""The fault campaign: transfers, what breaks under them, and what must hold afterwards."""
