"""Makes a release's sample: ``python -m tests.releases.making``, once, as the release is cut.

The sample is a small site with something in most tables, an exercise folder, and what both must go on giving.
"""

import json
import lzma
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.services import ROOT, Site

HERE = Path(__file__).parent
EXERCISE = ROOT / "exercises" / "library" / "z-test"


def row_counts(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: connection.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0] for (table,) in tables
        }


def main():
    folder = HERE / version("tirage")
    folder.mkdir()
    shutil.copytree(EXERCISE, folder / "exercise")
    with closing(Site()) as site:
        site.web.stop()
        site.python("from tests.releases.sample_site import fill; fill()")
        facts = json.loads(site.python("from tests.releases.sample_site import report; report()"))
        facts["draw"] = json.loads(site.run("draw", folder / "exercise", "--json"))
        copy = Path(site.folder, "copy.sqlite3")
        with closing(sqlite3.connect(Path(site.folder, "tirage.sqlite3"))) as connection:
            connection.execute("DELETE FROM accounts_session")
            connection.commit()
            connection.execute("VACUUM INTO ?", [str(copy)])
        facts["rows"] = row_counts(copy)
        (folder / "site.sqlite3.xz").write_bytes(lzma.compress(copy.read_bytes()))
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
