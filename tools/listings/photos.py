"""Adding the photos that were dropped into a chat to a listing, and removing them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated

from pydantic import BeforeValidator, Field

from store.brokerage import documents, photos
from store.brokerage.listings import Listing
from store.brokerage.photos import Photo
from tools.kit import pictures, uploads
from tools.kit.arguments import Id, about, several
from tools.kit.context import ToolContext
from tools.kit.errands import Errand, Web
from tools.kit.finding import Finder
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.views import Action, View
from tools.language.phrases import _, plural
from tools.language.wording import some
from tools.listings.detail_finders import dropped_photos
from tools.listings.wording import describe

MOST_A_LISTING = 30


Dropped = Annotated[
    list[Id],
    BeforeValidator(several),
    Field(max_length=MOST_A_LISTING),
    about("upload ids"),
    Finder(dropped_photos, _("Which photos? Drop them here, with the listing's ref.")),
]


class PhotosChanged(Result):
    property: str
    added: int
    photos: int  # That were dropped, in all.

    def view(self) -> View:
        count = plural("{n} photo", "{n} photos", self.photos)
        actions = [Action(_("Brochure"), "make_brochure", {"properties": [self.property]})]
        if self.photos:
            actions.append(Action(_("Remove photos"), "remove_photos", {"property": self.property}))
        return View(text=_("Photos added to {ref} so far: {count}.", ref=self.property, count=count), actions=actions)


@dataclass(frozen=True)
class Shrinking(Errand[list[bytes]]):
    files: tuple[tuple[str, bytes], ...] = field(repr=False)

    async def run(self, web: Web) -> list[bytes]:
        return [await pictures.as_jpeg(name, content) for name, content in self.files]


def adding(ctx: ToolContext, listing: Listing, upload_ids: Sequence[int]) -> Proposal:
    dropped = [uploads.find(ctx, each) for each in upload_ids]
    jpegs = ctx.errands.result(Shrinking(tuple((each.name, each.content) for each in dropped)))
    stored = {each.digest for each in photos.of(ctx.db, listing.id)}
    by_digest = {sha256(jpeg).hexdigest(): (upload, jpeg) for upload, jpeg in zip(dropped, jpegs, strict=True)}
    new = {digest: photo for digest, photo in by_digest.items() if digest not in stored}
    if not new:
        raise Refusal(_("{ref} has those photos already.", ref=listing.ref))
    if len(stored) + len(new) > MOST_A_LISTING:
        raise Refusal(_("The limit is {limit} photos a listing. Remove some first.", limit=MOST_A_LISTING))

    def apply() -> PhotosChanged:
        for digest, (upload, jpeg) in new.items():
            ctx.db.insert(
                Photo, {"listing_id": listing.id, "digest": digest, "surface_id": upload.surface_id, "jpeg": jpeg}
            )
        for upload in dropped:
            documents.drop_upload(ctx.db, upload.id)
        return _recorded(ctx, listing, len(stored), len(stored) + len(new))

    names = some([upload.name for upload, _jpeg in new.values()], MOST_A_LISTING)
    facts: dict[str, str] = {_("Property"): describe(listing), _("Photos"): names}
    return Proposal(_("Add photos"), facts, f"photos:{min(upload_ids)}", apply)


def removing(ctx: ToolContext, listing: Listing) -> Proposal:
    if not (stored := photos.of(ctx.db, listing.id)):
        raise Refusal(_("No photo has been added to {ref}.", ref=listing.ref))

    def apply() -> PhotosChanged:
        ctx.db.delete(Photo, Photo.listing_id == listing.id)
        return _recorded(ctx, listing, len(stored), 0)

    facts: dict[str, str] = {_("Property"): describe(listing), _("Photos"): f"{len(stored)}"}
    return Proposal(_("Remove photos"), facts, f"photos of:{listing.id}", apply)


def _recorded(ctx: ToolContext, listing: Listing, before: int, after: int) -> PhotosChanged:
    ctx.db.touched.append(listing)
    ctx.db.journal.append({"table": "photos", "before": {"photos": before}, "after": {"photos": after}})
    return PhotosChanged(property=listing.ref, added=max(0, after - before), photos=after)
