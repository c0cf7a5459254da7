"""Lets the models that earlier releases saved with pickle or joblib load. No lesson needs this file."""

import sys

from lecture_engine import search
from lecture_engine.search import blocks, index

# A pickle names the module of each object that it holds, and these modules have moved.
sys.modules["lecture_lib.search"] = search
sys.modules["lecture_lib.search.blocks"] = blocks
sys.modules["lecture_lib.search.index"] = index
