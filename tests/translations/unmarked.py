"""Finding English in templates and views that does not pass through the catalogue."""

import ast
import re
from html.parser import HTMLParser

from jinja2 import Environment, nodes

from tests.translations.messages import KEYWORDS, SOURCE

PAGE_FOLDERS = [SOURCE / "edges" / name for name in ("pages", "console", "portal")]
NAMES = re.compile(r"\b(Hooklane|Kafka|PostgreSQL|Redis|Flower|Python|JavaScript|Go|Java|OAuth2|[A-Z][A-Z0-9_]+)\b")
"""Names and abbreviations that are the same in every language."""
_WORD = re.compile(r"[A-Za-z]{2}")
_PROSE = re.compile(
    r"^\W*[A-Z][a-z]+\b(?![-/_=(])|(?<![-\w])[a-z]+ (a|an|the|is|are|of|to|for|in|on|and|or|not)(?![-\w])"
)
_LITERAL_TAGS = ("code", "kbd", "pre", "samp", "script", "style")
_SPOKEN_ATTRIBUTES = ("alt", "aria-label", "data-confirm", "label", "placeholder", "title")
_NOT_PROSE = ("Lax", "None", "Refresh", "Receiver.java", "version of ")
_NOT_FOR_PAGES = ("debug", "info", "warning", "error", "exception", "compile", "TypeVar", "ValueError", "TypeError")


def _is_prose(value):
    return isinstance(value, str) and value not in _NOT_PROSE and _PROSE.search(NAMES.sub("", value))


class _VisibleText(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._literal_depth = [], 0

    def handle_starttag(self, tag, attributes):
        self._literal_depth += tag in _LITERAL_TAGS
        self.texts += [value for name, value in attributes if name in _SPOKEN_ATTRIBUTES and value]

    def handle_endtag(self, tag):
        self._literal_depth -= tag in _LITERAL_TAGS

    def handle_data(self, text):
        if not self._literal_depth:
            self.texts.append(text)


def _constants(node):
    if isinstance(node, nodes.Call) and getattr(node.node, "name", None) in KEYWORDS:
        children = [*node.kwargs, *(argument for argument in node.args if not isinstance(argument, nodes.Const))]
    else:
        children = node.iter_child_nodes()
    if isinstance(node, nodes.Const):
        yield node.value
    for child in children:
        yield from _constants(child)


def unmarked_in_template(source):
    tree = Environment(extensions=["jinja2.ext.i18n"]).parse(source)
    page = _VisibleText()
    page.feed(" ".join(data.data for data in tree.find_all(nodes.TemplateData)))
    page.close()
    written = [" ".join(text.split()) for text in page.texts if _WORD.search(NAMES.sub("", text))]
    return written + [value for value in _constants(tree) if _is_prose(value)]


def _strings(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # It is a docstring.
    called = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None))
    if called in _NOT_FOR_PAGES:
        return
    if isinstance(node, ast.Constant):
        yield node.value
    for child in ast.iter_child_nodes(node):
        if not (called in KEYWORDS and isinstance(child, ast.Constant)):
            yield from _strings(child)


def unmarked_in_view(source):
    return [value for value in _strings(ast.parse(source)) if _is_prose(value)]


def find_unmarked():
    """The unmarked texts of each file that has any."""
    finders = {".html": unmarked_in_template, ".py": unmarked_in_view}
    paths = sorted(path for folder in PAGE_FOLDERS for path in folder.rglob("*") if path.suffix in finders)
    found = {str(path.relative_to(SOURCE)): finders[path.suffix](path.read_text()) for path in paths}
    return {name: texts for name, texts in found.items() if texts}
