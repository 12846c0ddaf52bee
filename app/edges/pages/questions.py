"""Asking for confirmation of an action, when only the server knows that the action needs it."""

from flask import render_template, request

from app.edges.pages.forms import OWN_FIELDS


class Question(Exception):
    def __init__(self, text: str, answer: str) -> None:
        self.text, self.answer = text, answer


def is_confirmed() -> bool:
    return "confirmed" in request.form


def ask(question: Question) -> str:
    """Show a page whose button posts the same form again, with the field `confirmed`."""
    fields = [pair for pair in request.form.items(multi=True) if pair[0] not in OWN_FIELDS - {"next", "shown"}]
    return render_template("pages/question.html", question=question, sent=fields)
