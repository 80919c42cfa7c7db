"""What the tools for the firm's people give back."""

from tools.kit.results import Result
from tools.kit.views import View
from tools.language.phrases import _, joined

ROLE_NAMES = {"manager": _("manager"), "admin": _("admin"), "agent": _("agent")}


class RoleChanged(Result):
    member: str
    role: str

    def view(self) -> View:
        return View(text=joined(": ", [self.member, ROLE_NAMES[self.role]]))
