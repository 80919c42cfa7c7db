"""Every table. Change one, and add a migration: `python -m store.migrations "what changed"`."""

from store.tables.base import MILLS, Base, Json, Owned, from_mills, to_mills
from store.tables.brokerage import Customer, Document, Offer, OwnPlace, Passage, Property, Reminder, Upload, Viewing
from store.tables.firm import TERMINAL, AuditEntry, InstallState, Member, Org
from store.tables.talk import (
    UNFINISHED,
    Approval,
    Conversation,
    Event,
    Feedback,
    Item,
    ModelCall,
    Parcel,
    RemoteCopy,
    Thread,
)

__all__ = [
    "MILLS",
    "TERMINAL",
    "UNFINISHED",
    "Approval",
    "AuditEntry",
    "Base",
    "Conversation",
    "Customer",
    "Document",
    "Event",
    "Feedback",
    "InstallState",
    "Item",
    "Json",
    "Member",
    "ModelCall",
    "Offer",
    "Org",
    "OwnPlace",
    "Owned",
    "Parcel",
    "Passage",
    "Property",
    "Reminder",
    "RemoteCopy",
    "Thread",
    "Upload",
    "Viewing",
    "from_mills",
    "to_mills",
]
