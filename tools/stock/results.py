from tools.kit.results import Result
from tools.kit.views import View
from tools.language.phrases import _, plural


class ListingDeleted(Result):
    deleted: str

    def view(self) -> View:
        return View(text=_("{ref} is no longer listed. Its history is kept.", ref=self.deleted))


class ListingsChanged(Result):
    changed: int

    def view(self) -> View:
        return View(text=plural("{n} listing is changed.", "{n} listings are changed.", self.changed))


class PrivacySet(Result):
    column: str
    private: bool
    listings: int

    def view(self) -> View:
        if self.private:
            return View(text=_("{column} is now private.", column=self.column))
        return View(text=_("{column} is now seen by all.", column=self.column))
