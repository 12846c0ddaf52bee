"""A real mail server on loopback, which remembers what it got."""

import email
import email.policy

from aiosmtpd.controller import Controller

from app.edges.embedded.ports import claim_free_port


class MailServer:
    def __init__(self, **options):
        """`options` are aiosmtpd's."""
        self.port, self.messages, self._controller = claim_free_port("127.0.0.1"), [], None
        self.goodbye, self._options = "221 Bye", options

    async def handle_DATA(self, _server, _session, envelope):
        self.messages.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default))
        )
        return "250 OK"

    async def handle_QUIT(self, _server, _session, _envelope):
        return self.goodbye

    def start(self):
        address = {"hostname": "127.0.0.1", "port": self.port.number, "server_hostname": "localhost"}
        self._controller = Controller(self, **address, ready_timeout=30, **self._options)
        self._controller.start()

    def close(self):
        self._controller.stop()

    def to(self, address, about=""):
        return [m for recipients, m in self.messages if recipients == [address] and about in m.get_content()]
