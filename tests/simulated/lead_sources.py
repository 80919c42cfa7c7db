"""What managers do with sources of leads, and with the leads that could not be read."""

from tests.firm import HALA, Desk
from tests.lead_sources.setting_up import arrive
from tests.simulated.firm import POLICY

NAMES = ("Website", "Facebook")


class LeadSourceMoves:
    def add_lead_source(self):
        keys = self._one_of({"kind": "webhook"}, {"kind": "meta", "token": self._firm.secret()})
        return {"name": self._one_of(*NAMES), **keys}

    def update_lead_source(self):
        change = self._one_of({"paused": True}, {"paused": False}, {"new_address": True}, {"token": "another"})
        return {"source": self._one_of(*NAMES), **change}

    def remove_lead_source(self):
        return {"source": self._one_of(*NAMES)}

    def save_kept_lead(self):
        return {"lead": self._a_kept_lead(), "name": self._firm.name(), "phone": self._firm.phone()}

    def dismiss_kept_lead(self):
        return self._one_of({"lead": self._a_kept_lead()}, {"all": True})

    def a_lead_arrives(self):
        """Of a new person, or of one whom the firm knows."""
        firm, is_known = self._firm, self._chance.random() < 0.4
        who = {"phone": self._known_phone()} if is_known else {"name": firm.name(), "phone": firm.phone()}
        about = self._some(message=firm.secret, campaign=self.a_campaign, ref=self._ref)
        arrive(Desk(firm.database, HALA, POLICY), who | about, self._one_of(*NAMES))

    def _a_kept_lead(self):
        return arrive(Desk(self._firm.database, HALA, POLICY), {"message": self._firm.secret()})
