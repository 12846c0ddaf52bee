"""A program that sends to SQS and S3 while it may open no socket but one to the given loopback port.

The audit hook raises before the system call, so no packet leaves even if boto3 tries. It prints what was attempted.
"""

import json
import sys

PORT, HOME = int(sys.argv[1]), sys.argv[2]
forbidden = []


def audit(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        is_allowed = arguments[1] == ("127.0.0.1", PORT)
    elif event == "open":
        is_allowed = not str(arguments[0]).startswith(HOME)
    else:
        is_allowed = not event.startswith(
            ("socket.gethostby", "socket.getaddrinfo", "socket.getnameinfo", "subprocess.")
        )
    if not is_allowed:
        forbidden.append([event, repr(arguments)])
        raise PermissionError(event)


def main():
    import time

    from app.wire.destinations.aws.clients import Account, Call, Clients, Service
    from app.wire.outbound.client import Client, Reply
    from app.wire.outbound.guard import Guard

    class Unplugged:
        """It notes where a request to Amazon's own S3 would go, and sends nothing."""

        def request(self, request, **_):
            self.url = request.url
            return Reply(200, {"ETag": "1"})

    http, unplugged = Client(Guard(["127.0.0.1/32"]), per_origin=1, total=1, ca_file=None, proxy_url=None), Unplugged()
    sys.addaudithook(audit)
    url, upload = f"http://127.0.0.1:{PORT}", {"Bucket": "orders", "Key": "k", "Body": b""}
    for client, service, endpoint, operation, parameters in [
        (
            http,
            "sqs",
            url,
            "send_message_batch",
            {"QueueUrl": f"{url}/1/q", "Entries": [{"Id": "1", "MessageBody": "1"}]},
        ),
        (http, "s3", url, "put_object", upload),
        (unplugged, "s3", None, "put_object", upload),
    ]:
        account = Account(Service(service, "eu-west-1", endpoint), "AKIAGIVEN", "given-secret")
        Clients(client).call(account, operation, Call(30, time.monotonic(), []), **parameters)
    print(json.dumps({"forbidden": forbidden, "url": unplugged.url}))


if __name__ == "__main__":
    main()
