"""Sending one message through the mail server, and explaining a failure."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings

TIMEOUT_SECONDS = 20
LONGEST_REASON = 300
_CLOSING = 421
# No comment, quote, group or encoded word: the library would read some of those as another address.
_PLAIN_ADDRESS = re.compile(r"(?!.*=\?)[\w!#$%&'*+/=?^`{|}~.-]+@[\w-]+(\.[\w-]+)*")
_CERTIFICATE = re.compile(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", re.DOTALL)


class NotSent(Refusal):
    def __init__(self, reason: str, *, is_permanent: bool, affects_all: bool) -> None:
        super().__init__(" ".join(reason.split())[:LONGEST_REASON])
        self.is_permanent, self.affects_all = is_permanent, affects_all


def check_address(address: str) -> None:
    if not _PLAIN_ADDRESS.fullmatch(address):
        reason = f"“{address}” is not an address that mail can go to" if address else "there is no address"
        raise NotSent(reason, is_permanent=True, affects_all=False)


def send(server: smtplib.SMTP, settings: Settings, to: str, subject: str, body: str) -> None:
    message = EmailMessage()
    message["From"], message["To"], message["Date"] = settings.sender, to, formatdate()
    # The library would decode what looks like an encoded word, line breaks included.
    message["Subject"] = " ".join(subject.split()).replace("=?", "= ?")
    message["Message-ID"] = make_msgid(domain=urlsplit(settings.base_url).hostname)
    message.set_content(body)
    try:
        server.send_message(message, to_addrs=[to])
    except smtplib.SMTPRecipientsRefused as error:
        raise _refused(*error.recipients[to], affects_all=False) from None
    except smtplib.SMTPDataError as error:
        raise _refused(error.smtp_code, error.smtp_error, affects_all=error.smtp_code < 500) from None
    except smtplib.SMTPNotSupportedError:
        reason = "the mail server takes only addresses in ASCII"
        raise NotSent(reason, is_permanent=True, affects_all=False) from None


@contextmanager
def connection(settings: Settings) -> Iterator[smtplib.SMTP]:
    """A session with the mail server. Whatever goes wrong in it is raised as `NotSent`."""
    url, pinned = urlsplit(settings.smtp_url or ""), _read_certificate(settings.smtp_certificate)
    tls = _tls(is_pinned=bool(pinned))
    try:
        host, port = url.hostname or "", url.port or 0
        connect = partial(smtplib.SMTP_SSL, context=tls) if url.scheme == "smtps" else smtplib.SMTP
        with closing(connect(host, port, timeout=TIMEOUT_SECONDS)) as server:
            server.ehlo_or_helo_if_needed()
            # A password is never sent in the clear.
            if url.scheme == "smtp" and (url.username or pinned or server.has_extn("starttls")):
                server.starttls(context=tls)
            shown = isinstance(server.sock, ssl.SSLSocket) and server.sock.getpeercert(binary_form=True)
            if pinned and shown != pinned:
                raise _misconfigured("its certificate is not the one in GAMEGRADER_SMTP_CERTIFICATE")
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            yield server
            # The message is taken, however the server says goodbye.
            with suppress(OSError):
                server.quit()
    except smtplib.SMTPResponseException as error:
        raise _refused(error.smtp_code, error.smtp_error, affects_all=True) from None
    except ssl.SSLCertVerificationError as error:
        advice = "to trust your own relay, name its certificate in GAMEGRADER_SMTP_CERTIFICATE"
        raise _misconfigured(f"its certificate is not trusted ({error.verify_message}); {advice}") from None
    except (smtplib.SMTPNotSupportedError, ValueError) as error:
        raise _misconfigured(str(error)) from None
    except OSError as error:
        raise NotSent(f"the mail server failed: {error}", is_permanent=False, affects_all=True) from None


@cache
def _tls(is_pinned: bool) -> ssl.SSLContext:
    """The TLS settings. They are cached, since loading the system's authorities is slower than sending."""
    tls = ssl.create_default_context()
    if is_pinned:
        # The certificate is compared whole, so its names and its signer do not matter.
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    return tls


def _read_certificate(path: Path | None) -> bytes | None:
    """The first certificate in a PEM file, as DER."""
    if not path:
        return None
    try:
        pem = _CERTIFICATE.search(path.expanduser().read_text("ascii", "replace"))
        return ssl.PEM_cert_to_DER_cert(pem[0] if pem else "")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it holds no PEM certificate"
        raise _misconfigured(f"GAMEGRADER_SMTP_CERTIFICATE cannot be read: {cause}") from None


def _refused(code: int, reply: bytes | str, affects_all: bool) -> NotSent:
    words = reply if isinstance(reply, str) else reply.decode(errors="replace")
    reason = f"the mail server answered {code} {words}"
    return NotSent(reason, is_permanent=code >= 500, affects_all=affects_all or code == _CLOSING)


def _misconfigured(cause: str) -> NotSent:
    return NotSent(f"the mail server cannot be used: {cause}", is_permanent=True, affects_all=True)
