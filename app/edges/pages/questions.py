"""Asking before an action, when only the server knows that there is something to ask."""

from flask import render_template, request

from app.edges.pages.forms import OWN_FIELDS


class Question(Exception):
    def __init__(self, text: str, answer: str) -> None:
        self.text, self.answer = text, answer


def is_confirmed() -> bool:
    return "confirmed" in request.form


def ask(question: Question) -> str:
    """The page posts the same form again, with `confirmed`."""
    fields = [pair for pair in request.form.items(multi=True) if pair[0] not in OWN_FIELDS - {"next", "shown"}]
    return render_template("pages/question.html", question=question, sent=fields)
