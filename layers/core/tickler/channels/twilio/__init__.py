"""SMS and WhatsApp, through one Twilio account."""

from tickler.channels.twilio.account import TwilioAccount
from tickler.channels.twilio.channels import SmsChannel, WhatsAppChannel

__all__ = ["SmsChannel", "TwilioAccount", "WhatsAppChannel"]
