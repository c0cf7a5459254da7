"""rubrics.html: each written question with its rubric and model answer, for those who mark."""

from ..record.model_answers import ModelAnswer
from .markup import page


def guide_page(models: dict[str, list[ModelAnswer]]) -> bytes:
    written = {sheet: [model for model in models[sheet] if model.is_written] for sheet in models}
    return page(
        "rubrics.html", sheets={sheet: questions for sheet, questions in written.items() if questions}
    )
