from datetime import UTC, datetime

from store.brokerage.listings import Listing
from store.brokerage.photos import Photo
from store.engine import backup
from tests.firm import picture


def test_a_backup_holds_one_photo_in_memory_at_a_time(mona, tmp_path):
    photo = {"listing_id": mona.rows(Listing)[0].id, "jpeg": picture()}
    with mona.database.transaction(mona.org_id) as db:
        db.insert(Photo, *(photo | {"digest": str(number)} for number in range(3)))

    def batches():
        fractions = []
        backup.write(mona.database.engine, tmp_path / "backup", datetime.now(UTC), fractions.append)
        return len(fractions)

    with_three = batches()
    with mona.database.transaction(mona.org_id) as db:
        db.delete(Photo)
    assert with_three - batches() == 3
