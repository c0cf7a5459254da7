"""Messages between two processes, through a pair of byte streams. It works on every system."""

import os
from typing import IO

LENGTH_BYTES = 8
MOST_BYTES = 400_000_000  # in one message from a student's process


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    @classmethod
    def from_standard_streams(cls) -> "Channel":
        """Take over this process's input and output, so that no cell's `print` can disturb a message."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in 0, 1, 2:
            os.dup2(nowhere, stream)
        return channel

    def send(self, message: bytes) -> None:
        self.writer.write(len(message).to_bytes(LENGTH_BYTES))
        self.writer.write(message)
        self.writer.flush()

    def receive(self, most_bytes: int | None = None) -> bytes:
        """Raises EOFError if the other process has ended, or announces too long a message."""
        header = self.reader.read(LENGTH_BYTES)
        length = int.from_bytes(header)
        if len(header) < LENGTH_BYTES or (most_bytes is not None and length > most_bytes):
            raise EOFError
        message = self.reader.read(length)
        if len(message) < length:
            raise EOFError
        return message
