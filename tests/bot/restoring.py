"""What the tests of backups share."""

from store.engine.database import Database


def move(world, url):
    """The bot starts again, on the database that a restore has filled."""
    world.stop()
    world.database.close()
    world.url, world.database = url, Database(url, world.clock)
