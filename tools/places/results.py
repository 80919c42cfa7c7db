"""What the tools for places give back."""

from tools.kit.results import Result
from tools.kit.views import View
from tools.language.phrases import _


class PlaceTaught(Result):
    place: str

    def view(self) -> View:
        return View(text=_("I now know {place}.", place=self.place))
