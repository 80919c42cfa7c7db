"""Every table, wherever in `store` it is defined."""

import importlib
import pkgutil
from functools import cache

from sqlalchemy import MetaData

import store
from store.engine.tables import Base


@cache
def metadata() -> MetaData:
    for module in pkgutil.walk_packages(store.__path__, "store."):
        if not module.name.startswith("store.engine."):
            importlib.import_module(module.name)
    return Base.metadata
