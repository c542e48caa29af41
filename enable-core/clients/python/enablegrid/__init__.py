"""Asks an Enable server how to tune TCP for the path between it and this host."""

from .client import Client, EnableError, get_advice, get_buffer_size, get_net_info

__all__ = ["Client", "EnableError", "get_advice", "get_buffer_size", "get_net_info"]
