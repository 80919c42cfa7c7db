"""The copies of Simsar that a benchmark sets side by side."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_FURNISH = "import sys, tests.firm, store.engine.database as d; tests.firm.furnish(d.Database(sys.argv[1]))"


class Checkout(NamedTuple):
    name: str
    folder: Path
    programs: Path  # Its virtual environment's.

    @classmethod
    def at(cls, folder):
        folder = Path(folder).resolve()
        return cls(folder.name, folder, folder / ".venv" / "bin")

    def python(self, *arguments):
        subprocess.run([self.programs / "python", *arguments], cwd=self.folder, check=True)

    def furnish(self, url):
        """With its own code, as it may not know this one's tables."""
        self.python("-c", _FURNISH, url)


THIS = Checkout("This one", Path(__file__).parents[2], Path(sys.executable).parent)
