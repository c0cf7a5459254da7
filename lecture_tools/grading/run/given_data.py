"""Noticing that a student has changed the data of a given cell, while the test uses the teacher's."""

import hashlib
import json
from typing import Any

from .plain_data import Encoder, can_change


def digest_of(value: Any) -> str:
    """Empty for what is no collection or array, and for one that is too large to compare.

    Other objects in it count by their ids, so a list of those differs between any two processes.
    """
    try:
        return (
            hashlib.sha256(json.dumps(Encoder({}).encode(value)).encode()).hexdigest()
            if can_change(value)
            else ""
        )
    except (ValueError, RecursionError):
        return ""
