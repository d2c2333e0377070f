"""Opening, checking and migrating the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from coach.core.errors import StorageError
from coach.store import upgrade
from coach.store.connection import Connection
from speech.files import make_private_folder

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
FILE_NAME = "sayso.db"
_APPLICATION_ID = 0x53415953  # "SAYS"


class Database:
    """Each use gets a connection of its own, so threads and processes can share the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_checked = False

    def check(self) -> None:
        """Makes, checks and migrates the file, once. Until its first use, nothing is touched."""
        if not self._is_checked:
            if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
                raise StorageError(
                    f"Sayso needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
                    "Update your system, or install Python from https://www.python.org."
                )
            make_private_folder(self.path.parent)
            if not self.path.exists():
                self.path.touch(0o600)
            with self._connect("BEGIN") as db:
                version = self._checked_version(db)
            if version < len(MIGRATIONS):
                self._migrate()
            self._is_checked = True

    @contextmanager
    def _connect(self, begin: str) -> Iterator[Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")
                db.execute(begin)
                yield db  # on an error, closing rolls back
                db.commit()
        except sqlite3.DatabaseError as error:
            raise StorageError(self._explain(error)) from error

    def read(self) -> AbstractContextManager[Connection]:
        self.check()
        return self._connect("BEGIN")

    def write(self) -> AbstractContextManager[Connection]:
        """One transaction. Never call a model inside it."""
        self.check()
        return self._connect("BEGIN IMMEDIATE")

    def _explain(self, error: sqlite3.DatabaseError) -> str:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged
        if name.startswith("SQLITE_BUSY"):
            return f"Another program is holding {self.path}. Close it and try again."
        return (
            f"Cannot save to {self.path}: {error}. Free some disk space, check that you may write "
            "there, and try again. What was saved before is safe."
        )

    @property
    def _damaged(self) -> str:
        return (
            f"{self.path} is damaged, or is not Sayso's. It was left as it is. Move it to another "
            "folder, then restore a backup with `sayso import`, or start afresh."
        )

    def _checked_version(self, db: Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StorageError(
                f"{self.path} was made by a newer Sayso. It was left as it is. Update Sayso."
            )
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        is_empty = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not (is_ours or is_empty) or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise StorageError(self._damaged)
        return version

    def _migrate(self) -> None:
        with self._connect("BEGIN IMMEDIATE") as db:
            # Read again under the lock: another process may just have done the work.
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if 0 < version < len(MIGRATIONS):
                self.copy_to(self.path.with_name(f"{self.path.name}.before-{version + 1}"))
            for migration in MIGRATIONS[version:]:
                # executescript would commit, and so leave an interrupted migration half done.
                for statement in migration.read_text(encoding="utf-8").split(";\n"):
                    db.execute(statement)
            upgrade.finish(db, version)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def copy_to(self, destination: Path) -> None:
        draft = destination.with_name(destination.name + ".partial")
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with self._connect("SELECT 1") as db, closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
        draft.replace(destination)

    def purge(self) -> None:
        """Leave no trace of deleted rows, in the file or in the copies made before migrations."""
        for copy in self.path.parent.glob(f"{self.path.name}.before-*"):
            copy.unlink()
        # Deleted rows are already overwritten. Compacting needs room that a full disk lacks.
        with suppress(StorageError), self._connect("VACUUM"):
            pass
