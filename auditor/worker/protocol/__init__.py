"""All that passes between the controller and a worker: `orders` go out, and `events` come back."""

from . import events, orders
from .channel import Channel
from .log import EventLog

__all__ = ["Channel", "EventLog", "events", "orders"]
