"""What the checks get in place of an answer that lives in another process, or is a changed copy."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from .exercise import Case, Exercise


class RemoteAnswer(ABC):
    """The functions `run`, `within_lines` and `borrowed` hand their work over to these methods."""

    @abstractmethod
    def __call__(self, *inputs: Any) -> Any: ...

    @abstractmethod
    def run(self, case: Case, use: Callable[..., Any]) -> Any: ...

    @abstractmethod
    def within_lines(self, limit: int, complaint: str, *inputs: Any) -> Any: ...

    @abstractmethod
    def borrowed(self, exercise: Exercise, cases: list[Case]) -> str: ...
