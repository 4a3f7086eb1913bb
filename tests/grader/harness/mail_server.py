"""A real SMTP server on loopback, which keeps what it is sent."""

import email
import email.policy
import re
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.grader.harness.servers import free_port


class Inbox(list):
    """The messages that the server took. A test sets the replies that it gives in place of 250."""

    def __init__(self):
        self.to_recipient, self.to_quit, self.asked = {}, "221 Bye", []
        self.most_a_connection = self.most = float("inf")

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.asked.append(address)
        if len(self) >= self.most or getattr(session, "taken", 0) >= self.most_a_connection:
            return "421 4.7.0 Too many messages"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.to_recipient.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        session.taken = getattr(session, "taken", 0) + 1
        self.append(message := email.message_from_bytes(envelope.content, policy=email.policy.default))
        (message.recipient,) = envelope.rcpt_tos
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        return self.to_quit

    @property
    def recipients(self):
        return sorted(message.recipient for message in self)

    def links(self, to):
        return [re.search(r"http://[^/]+(/\S+)", one.get_content())[1] for one in self if one.recipient == to]


def configure(games, **settings):
    games.site.settings = games.site.settings.model_copy(update=settings)


@contextmanager
def relay(games, url="smtp://127.0.0.1", port=None, **options):
    server = Controller(received := Inbox(), hostname="127.0.0.1", port=port or free_port(), **options)
    server.start()
    configure(games, smtp_url=f"{url}:{server.port}")
    try:
        yield received
    finally:
        server.stop()
