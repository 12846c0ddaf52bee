"""The one way out for content.

Views carry content sealed, and failures as phrases. Every reply of the API and every template passes through
`present`, which reveals what the caller may see, puts the phrases into words, and writes the audit entry.
"""

from app.edges.presenting.presenter import Medium, current_language, current_vocabulary, present

__all__ = ["Medium", "current_language", "current_vocabulary", "present"]
