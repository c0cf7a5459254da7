"""What the sheet of a contest imports. `lecture contest` writes such a sheet; see docs/contests.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_engine import contest_scores as scores
from lecture_engine.checks.exercise import Wrong
from lecture_engine.checks.runner import NOT_ATTEMPTED
from lecture_engine.checks.wording import locate, paragraph

__all__ = ["Contest", "Level"]


@dataclass(frozen=True)
class Level:
    name: str
    score: float  # the least that reaches this level, from 0 to 1
    points: float


@dataclass(frozen=True)
class Contest:
    measure: str  # "accuracy" or "mean recall"
    levels: Sequence[Level]

    def level_for(self, score: float) -> Level:
        reached = [level for level in self.levels if score >= level.score]
        return max(reached, key=lambda level: level.points, default=Level("", 0, 0))

    def check(self, train: Any, predict: Any, X: Any, y: Any) -> None:
        """Cross-validate the two functions on the public examples, and say which level is likely."""
        if scores.is_elsewhere(train):  # The hidden examples alone decide the mark.
            return
        y = np.asarray(y)
        try:
            hits = scores.validated_hits(train, predict, X, y, scores.copy_groups(X, y))
        except NotImplementedError:
            print("Not attempted. Replace each `raise NotImplementedError()` with your code.")
            return
        except Wrong as wrong:
            labels = ", ".join(map(repr, np.unique(y).tolist()))
            print(paragraph(f"Not right yet: {wrong}. It must return one of {labels} for each example of X."))
            return
        except Exception as error:
            print(paragraph(f"Not right yet: your code raised {type(error).__name__}: {str(error)[:300]}"))
            print(*locate(error), sep="\n")
            return
        weights = scores.example_weights(y, self.measure)
        score = scores.score_of(hits, weights)
        low, high = scores.interval(score, weights)
        print(f"Validated {self.measure}: {score:.1%} (95% interval: {low:.1%} to {high:.1%}).")
        print(f"You will probably get {self.in_words(score)}.")
        for end, word in (low, "lower"), (high, "higher"):
            if self.level_for(end) != self.level_for(score):
                print(f"The hidden examples may give a {word} score, and {self.in_words(end)}.")

    def in_words(self, score: float) -> str:
        level = self.level_for(score)
        return f"{level.points:g} points, for the level “{level.name}”" if level.name else "no points"

    def grade(
        self,
        train: Any,
        predict: Any,
        public: tuple[Any, Any],
        hidden: tuple[Any, Any],
        methods: Mapping[str, Any],
    ) -> float:
        """For the hidden test: train on the public X and y, and give the points for the hidden ones.

        `methods` holds the answers of the course's own methods, for the leaderboard.
        """
        X, y, X_hidden, y_hidden = public[0], np.asarray(public[1]), hidden[0], np.asarray(hidden[1])
        weights = scores.example_weights(y_hidden, self.measure)
        try:
            answers = scores.answers_of(train, predict, X, y, X_hidden)
        except NotImplementedError:
            return no_points(NOT_ATTEMPTED)
        except Wrong as wrong:
            return no_points(str(wrong))
        except (Exception, SystemExit) as error:  # Its own name and text could tell of the hidden examples.
            kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            return no_points(f"`train` or `predict` raises {kind.__name__}")

        score, classes = scores.score_of(answers == y_hidden, weights), np.unique(y)
        points = scores.Points(self.level_for(score).points)
        points.details = {
            "measure": self.measure,
            "score": score,
            "interval": scores.interval(score, weights),
            "level": self.level_for(score).name,
            "classes": [str(label) for label in classes],
            "confusion": [
                [int(np.sum(answers[y_hidden == true] == said)) for said in classes] for true in classes
            ],
            "hits": scores.as_digits(answers == y_hidden),
            "shared": {  # the same for every student
                "measure": self.measure,
                "weights": weights.tolist(),
                "levels": [[level.name, level.score] for level in self.levels],
                "methods": {name: scores.as_digits(classes[methods[name]] == y_hidden) for name in methods},
            },
        }
        return points


def no_points(reason: str) -> float:
    points = scores.Points(0)
    points.details = {"reason": reason}
    return points
