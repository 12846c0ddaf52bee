"""Answers for a `Receiver` that follow the documented rules of Slack, Telegram and DingTalk."""

import base64
import hashlib
import hmac
import json
import time
from urllib.parse import urlsplit

SLACK_TOKEN = "XXslackTokenXX0123456789"
TELEGRAM_TOKEN = "123456:telegram-Token_0123456789"
DINGTALK_TOKEN = "d1ngta1k0123456789abcdef"
SIGN_SECRET = "SECsign0123456789"
PATHS = {
    "slack": f"/services/T01/B01/{SLACK_TOKEN}",
    "telegram": f"/bot{TELEGRAM_TOKEN}/sendMessage?chat_id=-100123",
    "dingtalk": f"/robot/send?access_token={DINGTALK_TOKEN}",
}
TOKENS = {"slack": SLACK_TOKEN, "telegram": TELEGRAM_TOKEN, "dingtalk": DINGTALK_TOKEN}


def slack(request):
    if request.target != PATHS["slack"]:
        return 403, b"invalid_token"
    return (200, b"ok") if request.json.get("text") else (400, b"no_text")


def telegram_error(status, description, **parameters):
    reply = {"ok": False, "error_code": status, "description": description, "parameters": parameters}
    return status, json.dumps(reply).encode()


def telegram(request):
    if request.target != f"/bot{TELEGRAM_TOKEN}/sendMessage":
        return telegram_error(401, "Unauthorized")
    if not request.json["chat_id"].startswith("-100"):
        return telegram_error(400, "Bad Request: chat not found")
    if len(request.json["text"].encode("utf-16-le")) > 2 * 4096:
        return telegram_error(400, "Bad Request: message is too long")
    return 200, b'{"ok": true, "result": {"message_id": 1}}'


def dingtalk_reply(code, message):
    return 200, json.dumps({"errcode": code, "errmsg": message}).encode()


def dingtalk(request):
    """The robot demands a signature."""
    query = request.query
    if (urlsplit(request.target).path, query.get("access_token")) != ("/robot/send", DINGTALK_TOKEN):
        return dingtalk_reply(300005, "token is not exist")
    signed = hmac.new(SIGN_SECRET.encode(), f"{query.get('timestamp')}\n{SIGN_SECRET}".encode(), hashlib.sha256)
    if query.get("sign") != base64.b64encode(signed.digest()).decode():
        return dingtalk_reply(310000, "sign not match")
    if abs(time.time() - int(query["timestamp"]) / 1000) > 3600:
        return dingtalk_reply(310000, "invalid timestamp")
    return dingtalk_reply(0, "ok")


ANSWERS = {"slack": slack, "telegram": telegram, "dingtalk": dingtalk}


def pasted_url(receiver, protocol):
    """The URL that the service gives its user, with the token in it."""
    return receiver.url.removesuffix("/hooks") + PATHS[protocol]


def text_of(request):
    text = request.json["text"]
    return text["content"] if isinstance(text, dict) else text
