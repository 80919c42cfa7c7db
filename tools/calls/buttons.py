"""The buttons under a customer who is to be called."""

from store.brokerage.customers import Customer
from tools.kit.views import Action, Link
from tools.language import phones
from tools.language.phrases import _


def outcomes(customer: Customer) -> list[Action]:
    labels = {"reached": _("Reached"), "no_answer": _("No answer")}
    return [
        Action(label, "log_call", {"customer": str(customer.id), "outcome": outcome}, is_decision=True)
        for outcome, label in labels.items()
    ]


def whatsapp(customer: Customer) -> list[Link]:
    if not customer.phone:
        return []
    return [Link(_("WhatsApp"), phones.whatsapp_link(customer.phone, "", longest=0), is_button=True)]
