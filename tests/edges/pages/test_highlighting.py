"""Bodies as people read them."""

import html
import json
import re

import pytest
from flask import Flask
from hypothesis import given
from hypothesis import strategies as st

from app.edges.pages.highlighting import highlighted

APP = Flask(__name__)


def shown(*bodies):
    """The markup of the last body on a page."""
    with APP.app_context():
        return [str(highlighted(body)) for body in bodies][-1]


def text_of(markup):
    return html.unescape(re.sub(r'<span class="\w+">|</span>', "", markup))


def test_json_is_indented_and_coloured_with_its_numbers_and_its_order_unchanged():
    markup = shown('{"z":1290.50,"a":12345678901234567890123,"z":1E+2}')
    assert text_of(markup) == '{\n  "z": 1290.50,\n  "a": 12345678901234567890123,\n  "z": 1E+2\n}'
    assert '<span class="mf">1290.50</span>' in markup


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\u0417\u0430\u043a\u0430\u0437 \u738B \ud83d\ude00", "Заказ 王 😀"),
        *((same, same) for same in (r"\\u0417", r"a\u200bb\u202e", r"\u0022\n")),
    ],
)
def test_an_escape_is_shown_as_its_character_unless_that_is_invisible_or_syntax(written, read):
    assert text_of(shown(f'["{written}"]')) == f'[\n  "{read}"\n]'


@given(st.dictionaries(st.text(), st.text()))
def test_what_is_shown_is_the_same_json(value):
    assert json.loads(text_of(shown(json.dumps(value)))) == value


@pytest.mark.parametrize("body", ['{"cut": "<b>', "<b>Bad gateway</b>", "[" * 5000 + "]" * 5000, "007"], ids=len)
def test_other_text_is_shown_as_it_is(body):
    assert "<" not in shown(body)
    assert text_of(shown(body)) == body


def test_a_page_with_many_large_bodies_leaves_the_last_ones_uncoloured():
    body = json.dumps(["x" * 60_000])
    assert "<span" in shown(body)
    assert "<span" not in shown(body, body)
