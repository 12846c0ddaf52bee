"""Phrases, and the catalogue that words them."""

import ast
import tomllib
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

import app
from app.foundation.content import PrivateUrl
from app.foundation.phrases import Phrase, PhrasedError, Wording, read_catalogue

SOURCE = Path(app.__file__).parent
REDIRECTED = Phrase("redirected", status=302, quote="/private")


def placeholders(code):
    templates = read_catalogue()[code].values()
    return {name for template in templates for _, name, _, _ in Formatter().parse(template) if name}


def phrases_in_the_source():
    """The place, the code and the names of the parameters, wherever a phrase is made with a literal code."""
    for path in SOURCE.rglob("*.py"):
        text = path.read_text()
        for node in ast.walk(ast.parse(text)) if "Phrase(" in text else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Phrase" and node.args:
                first = node.args[0]
                for code in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                    if isinstance(code, ast.Constant):
                        yield f"{path.name}:{node.lineno}", code.value, {keyword.arg for keyword in node.keywords}


def test_every_phrase_in_the_source_has_words_and_the_parameters_that_they_need():
    made = list(phrases_in_the_source())
    assert [(place, code) for place, code, _ in made if code not in read_catalogue()] == []
    assert [(place, code) for place, code, names in made if None not in names and placeholders(code) - names] == []


def test_no_code_is_in_two_files_of_the_catalogue():
    files = (SOURCE / "foundation" / "catalogue").glob("*.toml")
    codes = Counter(code for path in files for code in tomllib.loads(path.read_text()))
    assert codes
    assert [code for code, count in codes.items() if count > 1] == []


def test_a_phrase_that_is_printed_or_logged_hides_its_quote():
    assert REDIRECTED.in_full() == "HTTP 302, to /private; redirects are not followed"
    assert str(REDIRECTED) == str(PhrasedError(REDIRECTED)) == "HTTP 302, to [hidden]; redirects are not followed"
    assert "private" not in repr(REDIRECTED) + repr(PhrasedError(REDIRECTED))


def test_the_quotes_and_urls_of_inner_phrases_are_hidden_too():
    url, moment = PrivateUrl("https://example.com/token"), datetime(2026, 1, 31, 9, 30, tzinfo=UTC)
    outer = Phrase("sentences", parts=[REDIRECTED, None, url, moment])
    assert outer.in_full() == f"{REDIRECTED.in_full()} https://example.com/token 2026-01-31T09:30:00Z"
    assert str(outer) == f"{REDIRECTED} https://example.com/[hidden] 2026-01-31T09:30:00Z"


def test_braces_in_a_parameter_stay_text():
    assert Phrase("tls_failed", cause="{quote}", quote="private").in_full() == "TLS failed: {quote}"


def test_a_reader_gets_the_variant_that_suits_them():
    failure = Phrase("transform_failed", quote="private")
    assert Wording(True, ("partner", "page")).say(failure) == "The body could not be built. Tell the operator."
    assert Wording(True, ("page",)).say(failure) == "The transform failed: private"
