"""Twilio's Messages API and its webhooks. People are `+1415...` or `whatsapp:+1415...`.

with FakeTwilio(clock) as twilio:
    path, headers, body = twilio.text("+14155550100", "list")
    ...
    assert twilio.texts("+14155550100") == [...]
    path, headers, body = twilio.status(twilio.sent[-1])
"""

import hmac
import json
import re
from base64 import b64encode
from datetime import timedelta
from email.utils import format_datetime
from urllib.parse import urlencode, urlsplit

from tests.fakes.provider import PUBLIC_URL, FakeProvider, Inbound, Refusal, Sent, utf16_units
from tests.fakes.server import json_response

STOP_WORDS = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
START_WORDS = {"START", "UNSTOP", "YES"}
RECIPIENT = re.compile(r"(whatsapp:)?\+[1-9]\d{6,14}|whatsapp:[A-Z]{2}\.[\w.]+")
SMART_ENCODING = str.maketrans("‘’“”–—", "''\"\"--")


class FakeTwilio(FakeProvider):
    sid = "AC" + "0" * 32
    auth_token = "twilio-test-token"
    sms_from = "+15005550006"
    whatsapp_from = "+15005550007"
    service_sid = "MG" + "0" * 32
    template_sid = "HX" + "0" * 32
    template = "Here is what you scheduled: {{1}} Reply to see more or change it."

    def __init__(self, clock=None, public_url=PUBLIC_URL):
        super().__init__(clock, public_url)
        self.signing_key = None
        """If set, webhooks are signed with this shared key in place of the auth token."""
        self.account = {"status": "active", "type": "Full"}
        self.sms_url = f"{public_url}/twilio/inbound#rc=3&rp=ct,rt,5xx"
        self._opted_out = set()
        self._last_wrote = {}

    @property
    def env(self):
        """Settings for SMS and WhatsApp, with no template."""
        return {
            "TWILIO_ACCOUNT_SID": self.sid,
            "TWILIO_AUTH_TOKEN": self.auth_token,
            "TWILIO_SMS_FROM": self.sms_from,
            "TWILIO_WHATSAPP_FROM": self.whatsapp_from,
            "TWILIO_BASE_URL": self.url,
        }

    def text(self, sender, text, *, media=False, quoting=None, **fields):
        """Someone writes. That opens WhatsApp's window, and by SMS a STOP blocks later sends."""
        sender = str(sender).removeprefix("sms:")
        on_whatsapp = sender.startswith("whatsapp:")
        self._last_wrote[sender] = self.clock.now()
        if text.strip().upper() in STOP_WORDS and not on_whatsapp:
            self._opted_out.add(sender)
        elif text.strip().upper() in START_WORDS:
            self._opted_out.discard(sender)
        form = {
            "MessageSid": f"SM{self.serial():032x}",
            "AccountSid": self.sid,
            "From": sender,
            "To": f"whatsapp:{self.whatsapp_from}" if on_whatsapp else self.sms_from,
            "Body": text,
            "NumMedia": str(int(media)),
        }
        if media:
            form["MediaUrl0"] = f"{self.url}/media/0"
        if quoting:
            form["OriginalRepliedMessageSid"] = quoting.id
        return self.signed("/twilio/inbound", form | fields)

    def status(self, message, status=None, code=None):
        """A status callback. By default, what became of the message: delivered, or its error."""
        if status is None:
            code = code or message.error_code
            status = "undelivered" if code else "delivered"
        form = {"MessageSid": message.id, "MessageStatus": status, "To": message.to}
        if code:
            form["ErrorCode"] = str(code)
            message.error_code = code
        url = message.request["StatusCallback"].partition("#")[0]
        assert url.startswith(self.public_url), f"the callback would go to {url}"
        return self.signed(url.removeprefix(self.public_url), form)

    def signed(self, path, form):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        secret, digest = self.auth_token, "sha1"
        if self.signing_key:
            secret, digest = self.signing_key, "sha256"
            headers["X-Twilio-Webhooks-Signature-Settings"] = "key=shared,algorithm=HMAC_SHA256"
        signed = self.public_url + path + "".join(name + form[name] for name in sorted(form))
        signature = hmac.digest(secret.encode(), signed.encode(), digest)
        headers["X-Twilio-Signature"] = b64encode(signature).decode()
        return Inbound(path, headers, urlencode(form).encode())

    def texts(self, to=None):
        return super().texts(to and str(to).removeprefix("sms:"))

    def route(self, request):
        login = request.authorization
        if not login or (login.username, login.password) != (self.sid, self.auth_token):
            raise Refusal(401, 20003)
        match request.method, request.path.removeprefix(f"/2010-04-01/Accounts/{self.sid}"):
            case "POST", "/Messages.json":
                message = self.accept(lambda: self._read(request.form.to_dict()))
                return json_response(self._resource(message) | {"status": "queued"}, 201)
            case "GET", "/Messages.json":
                found = [each for each in reversed(self.sent) if each.to == request.args["To"]]
                page = found[: int(request.args.get("PageSize", 50))]
                return json_response({"messages": [self._resource(each) for each in page]})
            case "GET", "/IncomingPhoneNumbers.json":
                is_owned = request.args["PhoneNumber"] == self.sms_from
                numbers = [{"phone_number": self.sms_from, "sms_url": self.sms_url}]
                return json_response({"incoming_phone_numbers": numbers if is_owned else []})
            case "GET", ".json":
                return json_response({"sid": self.sid, **self.account})
        raise Refusal(404, 20404)

    def refuse(self, refusal):
        code = refusal.code or 20000 + refusal.status
        headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
        body = {"code": code, "message": f"Error {code}", "status": refusal.status}
        return json_response(body, refusal.status, headers)

    def _read(self, form):
        to = form.get("To", "")
        on_whatsapp = to.startswith("whatsapp:")
        own_number = f"whatsapp:{self.whatsapp_from}" if on_whatsapp else self.sms_from
        by_service = form.get("MessagingServiceSid") == self.service_sid
        if self.account["type"] == "Trial":
            raise Refusal(400, 572006)
        if not RECIPIENT.fullmatch(to):
            raise Refusal(400, 21211)
        if not by_service and form.get("From") != own_number:
            raise Refusal(400, 21606)
        if to in self._opted_out and not by_service:
            raise Refusal(400, 21610)
        if not 1 <= int(form.get("ValidityPeriod", 36000)) <= 36000:
            raise Refusal(400, 20001)
        if "_" in urlsplit(form.get("StatusCallback", "")).netloc:
            raise Refusal(400, 21609)
        text, code = self._fill_template(form) if "ContentSid" in form else self._free_text(form)
        if by_service and not on_whatsapp and form.get("SmartEncoded") != "false":
            text = text.translate(SMART_ENCODING)
        code = 21610 if to in self._opted_out else code
        return Sent(f"SM{self.serial():032x}", to, text, form, self.clock.now(), error_code=code)

    def _free_text(self, form):
        text, to = form.get("Body", ""), form["To"]
        if not text.strip():
            raise Refusal(400, 21602)
        if utf16_units(text) > 1600:
            raise Refusal(400, 21617)
        wrote = self._last_wrote.get(to)
        is_open = wrote and self.clock.now() - wrote <= timedelta(hours=24)
        return text, 63016 if to.startswith("whatsapp:") and not is_open else None

    def _fill_template(self, form):
        if form["ContentSid"] != self.template_sid:
            raise Refusal(400, 21655)
        value = json.loads(form.get("ContentVariables", "{}")).get("1", "")
        if "Body" in form or not value or re.search(r"[\n\t]| {5}", value):
            raise Refusal(400, 21656)
        text = self.template.replace("{{1}}", value)
        return text, 63021 if utf16_units(text) > 1024 else None

    def _resource(self, message):
        return {
            "sid": message.id,
            "to": message.to,
            "body": message.text,
            "status": "undelivered" if message.error_code else "sent",
            "error_code": message.error_code,
            "date_created": format_datetime(message.at),
        }
