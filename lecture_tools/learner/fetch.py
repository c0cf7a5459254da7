"""`lecture fetch`: download the weights that lesson 23 needs, so that it works offline afterward."""

from lecture_engine import weights


def fetch() -> None:
    print(f"The weights of DINOv2 are in {weights.fetch()}")
