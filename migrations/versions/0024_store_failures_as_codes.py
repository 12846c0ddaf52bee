"""Store each failure as a code with parameters, and keep what it quotes in a column of its own.

The sentences are converted in batches that commit one by one, so an interrupted run goes on where it stopped.
"""

import json
import re
import sys
from collections.abc import Callable
from string import Formatter
from typing import Any, NamedTuple

from alembic import op
from sqlalchemy import text

from app.errors import SetupError

revision = "0024"
down_revision = "0023"
processes_can_stay = False

_ROWS = 20_000

# The sentences that the earlier releases stored. The first that matches gives the code.
_PHASES = {
    "looking_up": "looking up the name",
    "connecting": "connecting",
    "tunnelling": "asking the proxy for a tunnel",
    "negotiating_tls": "negotiating TLS",
    "sending": "sending the request",
    "waiting_for_reply": "waiting for the reply",
}
_SENTENCES = {
    "http_status": "HTTP {status}",
    "redirected": "HTTP {status}, to {quote}; redirects are not followed",
    "reply_not_http": "The reply is not valid HTTP ({cause})",
    "mdp_refused": 'Expected HTTP 200 with a JSON body whose "code" is 0, but got HTTP {status} with {found}',
    "mdp_other_code": "code {quote}",
    "mdp_no_code": "no code",
    "mdp_empty_body": "an empty body",
    "mdp_body_not_json": "a body that is not JSON",
    "https_required": "Only https:// URLs are allowed, since WEBHOOK_HTTPS_ONLY is set",
    "proxy_refused": "The proxy refused the request: HTTP {quote}",
    "certificate_refused": "The certificate was not accepted: {cause}",
    "client_certificate_wanted": "The server wants a client certificate that it trusts: {cause}",
    "tls_failed": "TLS failed: {cause}",
    "token_server_unreachable": "The token server could not be reached: {error}",
    "token_server_slow": "The token server gave no token within the attempt's {ms} ms",
    "token_unusable": "The token server answered HTTP {status} without a usable access_token{said}",
    "token_refused": "The token server answered HTTP {status}{said}",
    "token_server_said": " ({quote})",
    "transform_failed": "The transform failed: {quote}",
    "send_crashed": "Hooklane could not send it ({cause})",
    "ended_by_hand": "Ended by hand, from the {place}.",
    "ended_with_subscription": "The subscription was deleted.",
    "ended_as_type_not_allowed": "The operator no longer allows its event type or franchise.",
    "ended_by_erasure": "Its event's content was erased.",
    "ended_after_waiting": "It waited {days} days on a subscription that was switched off.",
    "disabled_as_gone": "The receiver answered 410 Gone.",
    "disabled_as_failing": "Every send has failed for {hours} hours. The last error: {error}",
    "timed_out": "Timed out after {ms} ms while {phase}",
    "host_not_found": "{host} does not resolve: {cause}",
    "address_not_public": "{host} is not a public address",
    "connection_failed": "{cause} while {phase}",
    **_PHASES,
}
_NUMBERS = ("status", "ms")
_INNER_SENTENCES = ("found", "error", "said", "phase")
_VALUE_PATTERNS = {
    **dict.fromkeys(_NUMBERS, "0|[1-9][0-9]*"),
    "phase": "|".join(_PHASES.values()),
    "said": r"| \(.*\)",
    "host": r"\S+",
}
_QUOTING = re.compile(
    r"(The transform failed|HTTP 3\d\d|with code|The token server answered HTTP \d+|The proxy refused the request)"
    r"[:, ](?!\[erased\]$)(?=.)",
    re.DOTALL,
)
"""The second release took whatever followed these words for a quote."""


def _pattern_of(sentence: str) -> re.Pattern[str]:
    pieces = (
        re.escape(words) + (f"(?P<{name}>{_VALUE_PATTERNS.get(name, '.*')})" if name else "")
        for words, name, _, _ in Formatter().parse(sentence)
    )
    return re.compile("".join(pieces), re.DOTALL)


_PATTERNS = {code: _pattern_of(sentence) for code, sentence in _SENTENCES.items()}


class _Coded(NamedTuple):
    phrase: dict[str, Any]
    quote: str | None = None


def _phrase(code: str, **params: Any) -> dict[str, Any]:
    return {"code": code, "params": params} if params else {"code": code}


def _recognize(sentence: str) -> _Coded:
    for code, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(sentence):
            params: dict[str, Any] = found.groupdict()
            quote = params.pop("quote", None)
            for name in params.keys() & _NUMBERS:
                params[name] = int(params[name])
            for name in params.keys() & _INNER_SENTENCES:
                params[name], inner_quote = _code_error(params[name]) if params[name] else (None, None)
                quote = inner_quote if quote is None else quote
            if code == "token_server_unreachable":
                params = {"cause": params["error"]}
            return _Coded(_phrase(code, **params), None if quote == "[erased]" else quote)
    return _Coded(_phrase("uncoded", text=sentence))


def _code_error(sentence: str) -> _Coded:
    """A sentence that is not known keeps its words, and whatever counted as a quote still does."""
    coded, quoting = _recognize(sentence), _QUOTING.search(sentence)
    if quoting and coded.quote is None and coded.phrase["code"] != "token_unusable":
        return _Coded(_phrase("uncoded_with_quote", text=sentence[: quoting.end()]), sentence[quoting.end() :])
    return coded


def _code_rejection(detail: str) -> _Coded:
    """Any part of a rejection's detail could quote its content."""
    if detail == "Its content was erased.":
        return _Coded(_phrase("rejection_erased"))
    return _Coded(_phrase("uncoded_quote"), detail)


def _code_rejection_alert(sentence: str) -> _Coded:
    event_type, colon, detail = sentence.partition(": ")
    if not colon:
        return _Coded(_phrase("uncoded_quote"), None if sentence == "[erased]" else sentence)
    return _Coded(_phrase("rejected_of_type", type=event_type, detail=_phrase("uncoded_quote")), detail)


class _Column(NamedTuple):
    table: str
    key: str
    """An indexed column, by which the table is cut into batches."""
    name: str
    code: Callable[[str], _Coded] = _code_error
    rows: str = "true"


_COLUMNS = (
    _Column("webhook_queue", "id", "error"),
    _Column("webhook_history", "id", "error"),
    _Column("webhook_attempts", "delivery_id", "error"),
    _Column("webhook_lanes", "subscription_id", "last_error"),
    _Column("webhook_alerts", "id", "last_error", rows="kind <> 'event_rejected'"),
    _Column("webhook_alerts", "id", "last_error", _code_rejection_alert, "kind = 'event_rejected'"),
    _Column("webhook_rejected_events", "id", "detail", _code_rejection),
)
_CODED_ROWS = "json_to_recordset(:coded) AS c(sentence text, phrase jsonb, quote text)"

# `migrate` fills the catalogue in, each time that it runs.
_WORDING = r"""
    CREATE FUNCTION webhook_catalogue() RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$ SELECT '{}'::jsonb $$;

    CREATE FUNCTION webhook_words(phrase jsonb, quote text) RETURNS text
    LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
    BEGIN
        IF jsonb_typeof(phrase) IS DISTINCT FROM 'object' THEN
            RETURN phrase #>> '{}';
        END IF;
        RETURN coalesce((
            SELECT string_agg(CASE
                WHEN piece[1] IS NULL THEN piece[2]
                WHEN piece[1] = 'quote' THEN coalesce(quote, '[erased]')
                ELSE webhook_words(phrase -> 'params' -> piece[1], quote) END, '' ORDER BY place)
            FROM regexp_matches(webhook_catalogue() ->> (phrase ->> 'code'), '\{(\w+)\}|([^{]+)', 'g')
                WITH ORDINALITY AS pieces(piece, place)), phrase ->> 'code');
    END $$"""

# The views keep `error` as a sentence, for those who read them by SQL.
_VIEWS = """
    CREATE OR REPLACE VIEW webhook_deliveries AS
    SELECT id, event_id, subscription_id, version_id, accepted_at, created_at, next_attempt_at, delivered_at,
        finished_at, retry_requested_at, attempt_number, attempts_before_replay, state, event_type,
        CASE WHEN coded IS NOT NULL THEN webhook_words(coded, error_quote) END AS error, error_kind,
        is_replay, is_parked, order_key, order_stream, order_at, coded AS error_phrase, error_quote
    FROM webhook_queue
    UNION ALL
    SELECT id, event_id, subscription_id, version_id, accepted_at, coalesce(created_at, accepted_at), NULL,
        CASE WHEN state = 'delivered' THEN coalesce(delivered_at, finished_at) END,
        finished_at, NULL, attempt_number, 0, state, event_type,
        CASE WHEN coded IS NOT NULL THEN webhook_words(coded, error_quote) END, error_kind,
        false, false, NULL, NULL, NULL, coded, error_quote
    FROM webhook_history;

    CREATE OR REPLACE VIEW webhook_delivery_attempts AS
    SELECT a.delivery_id, v.subscription_id, a.version_id, coalesce(a.keys_version_id, a.version_id) AS keys_version_id,
        a.created_at, a.next_attempt_at,
        CASE WHEN a.error_phrase IS NULL THEN a.created_at + a.duration_ms * interval '1 millisecond' END
            AS delivered_at,
        greatest(0, date_part('epoch', a.created_at - a.accepted_at) + a.duration_ms / 1000.0) AS event_age_seconds,
        a.attempt_number, a.duration_ms, a.response_status::integer,
        CASE WHEN a.error_phrase IS NOT NULL THEN webhook_words(a.error_phrase, a.error_quote) END AS error,
        a.error_kind, coalesce(a.request_url, v.settings ->> 'webhook_url') AS request_url,
        CASE WHEN NOT a.has_usual_headers THEN a.request_headers ELSE (
            SELECT json_object_agg(name, value) FROM (
                VALUES ('Content-Type', 'application/json'),
                    ('webhook-id', 'dlv_' || to_hex(a.delivery_id)),
                    ('webhook-event-type',
                        (SELECT event_type FROM webhook_deliveries d
                         WHERE d.id = a.delivery_id AND d.accepted_at = a.accepted_at)),
                    ('webhook-attempt', a.attempt_number::text),
                    ('webhook-timestamp', a.signed_at::text),
                    ('webhook-signature', a.signature),
                    ('User-Agent', 'Hooklane')
                UNION ALL SELECT * FROM json_each_text(a.request_headers)) AS header(name, value)
            WHERE value IS NOT NULL) END AS request_headers,
        a.response_headers, a.response_body, a.accepted_at, a.error_phrase, a.error_quote
    FROM (
        SELECT delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, attempt_number,
            duration_ms, response_status, coded AS error_phrase, error_quote, error_kind, request_url,
            has_usual_headers, signed_at, signature, request_headers, response_headers, response_body
        FROM webhook_attempts
        UNION ALL
        SELECT id, accepted_at, finished_at - duration_ms * interval '1 millisecond', version_id, NULL, NULL,
            attempt_number, duration_ms, response_status, NULL, NULL, NULL, NULL, true, signed_at, signature,
            request_headers, response_headers, response_body
        FROM webhook_history WHERE duration_ms IS NOT NULL) a
    LEFT JOIN webhook_subscription_versions v ON v.id = a.version_id"""

_OTHER_CHANGES = r"""
    ALTER TABLE webhook_alerts ALTER last_error SET NOT NULL;
    ALTER TABLE webhook_rejected_events ALTER detail SET NOT NULL;
    ALTER TABLE webhook_lanes ALTER problem TYPE jsonb USING CASE WHEN problem IS NOT NULL
        THEN jsonb_build_object('code', 'uncoded', 'params', jsonb_build_object('text', problem)) END;
    ALTER TABLE webhook_emails ADD body_with_quotes text;
    UPDATE webhook_emails
    SET body_with_quotes = body,
        body = regexp_replace(body, '(  Last error: ).*?(\n  Count: )', '\1[erased]\2', 'gs')"""


def _execute(statements: str) -> None:
    op.get_bind().exec_driver_sql(statements, execution_options={"no_parameters": True})


def _code_each(query: str, code: Callable[[str], _Coded], **bounds: int) -> str:
    """For `_CODED_ROWS`: each sentence that the query gives, with its phrase and its quote."""
    sentences = op.get_bind().scalars(text(query), bounds)
    return json.dumps([{"sentence": sentence, **code(sentence)._asdict()} for sentence in sentences])


def _convert(column: _Column) -> None:
    """Errors repeat, so each distinct sentence of a batch is read only once."""
    table, key, name = column.table, column.key, column.name
    keys = f"SELECT {key} FROM {table} WHERE {key} > :after ORDER BY 1 LIMIT {_ROWS}"
    batch = f"SELECT max({key}), count(*) FROM ({keys}) batch"
    is_due = f"{key} > :after AND {key} <= :last AND {name} IS NOT NULL AND coded IS NULL AND {column.rows}"
    update = f"UPDATE {table} SET coded = c.phrase, {name}_quote = c.quote FROM {_CODED_ROWS} WHERE {name} = c.sentence"
    connection, after, done = op.get_bind(), -1, 0
    while True:
        last, count = connection.execute(text(batch), {"after": after}).one()
        if not count:
            return
        coded = _code_each(f"SELECT DISTINCT {name} FROM {table} WHERE {is_due}", column.code, after=after, last=last)
        if coded != "[]":
            connection.execute(text(f"{update} AND {is_due}"), {"coded": coded, "after": after, "last": last})
        after, done = last, done + count
        if done >= _ROWS:
            print(f"Gave codes to the errors in {done:,} rows of {table}", file=sys.stderr, flush=True)


def _convert_disabled_reasons() -> None:
    is_sentence = "jsonb_typeof(settings -> 'disabled_reason') = 'string'"
    reasons = f"SELECT DISTINCT settings ->> 'disabled_reason' FROM webhook_subscription_versions WHERE {is_sentence}"
    update = f"""
        UPDATE webhook_subscription_versions SET settings = settings || jsonb_build_object('disabled_reason', c.phrase)
            || jsonb_strip_nulls(jsonb_build_object('disabled_reason_quote', c.quote))
        FROM {_CODED_ROWS} WHERE {is_sentence} AND settings ->> 'disabled_reason' = c.sentence"""
    op.get_bind().execute(text(update), {"coded": _code_each(reasons, _code_error)})


def upgrade() -> None:
    names = {column.table: column.name for column in _COLUMNS}
    with op.get_context().autocommit_block():
        for table, name in names.items():
            _execute(f"ALTER TABLE {table} ADD IF NOT EXISTS coded jsonb, ADD IF NOT EXISTS {name}_quote text")
        for column in _COLUMNS:
            _convert(column)
    _convert_disabled_reasons()
    _execute(_WORDING)
    _execute(_VIEWS)
    for table, name in names.items():
        _execute(f"ALTER TABLE {table} DROP {name}; ALTER TABLE {table} RENAME coded TO {name}")
    _execute(_OTHER_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
