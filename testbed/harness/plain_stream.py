"""One TCP stream with no option set, by a program that shares nothing with egrid.

`receive SECONDS` prints the Mbit/s of the second half of that time; `send HOST` feeds it.
"""

import socket
import sys
import time
from contextlib import suppress

PORT = 5201
CHUNK_BYTES = 1 << 18


def receive(seconds: float) -> None:
    with socket.create_server(("", PORT)) as listener:
        print("listening", flush=True)
        connection, _ = listener.accept()
    with connection:
        start, counted = time.monotonic(), 0
        while (elapsed := time.monotonic() - start) < seconds:
            size = len(connection.recv(CHUNK_BYTES))
            counted += size if elapsed > seconds / 2 else 0
    print(counted * 8 / 1e6 / (seconds / 2))


def send(host: str) -> None:
    with socket.create_connection((host, PORT)) as connection, suppress(ConnectionError):
        while True:
            connection.sendall(bytes(CHUNK_BYTES))


if __name__ == "__main__":
    if sys.argv[1] == "receive":
        receive(float(sys.argv[2]))
    else:
        send(sys.argv[2])
