"""One SQLite file: opening it, transactions, and SQLite's errors in the owner's words.

It uses a rollback journal. Unlike a write-ahead log, that can be read on a full or read-only disk, writes nothing
while it is only read, and keeps no copy of deleted rows.
"""

import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from edgegait import home
from edgegait.errors import EdgegaitError
from edgegait.gallery import schema
from edgegait.gallery.errors import DamagedGallery, StorageError

_CHECKED_ON_OPENING = 16 << 20  # bytes; in a larger file damage is found where it is read, or by check()
_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the disk or the file is read-only",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened for writing: the disk may be full or read-only",
    sqlite3.SQLITE_IOERR: "the disk reports an error, or is full",
    sqlite3.SQLITE_BUSY: "another program is using it; try again",
}
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, 0}


def backup_of(path: Path) -> Path:
    return path.with_name(path.name + ".backup")


def as_id(number: int) -> int:
    """A typed number may be too large for SQLite, and then matches nothing."""
    return max(-1, min(int(number), 2**63 - 1))


class Database:
    """Any thread may use it. No lock on the file outlasts a `with` block."""

    def __init__(self, path: Path, patience: float, check: bool = True) -> None:
        self.path = path
        self.patience = patience  # seconds to wait for another program's lock
        self._check = check
        self.lock = threading.RLock()
        self._closed = False
        self._identity: tuple[int, ...] | None = None  # of the file that is open
        with self._explained():
            self._open()

    @property
    def in_transaction(self) -> bool:
        """Ask only while holding the lock."""
        return self._sql.in_transaction

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self._sql.close()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """With no transaction of its own."""
        with self.lock, self._explained():
            if self._closed:
                raise ValueError("the gallery is closed")
            if not self._sql.in_transaction and self._identity != _identity(self.path):
                replaced = self._sql  # as `restore` does under a running service
                self._open()
                replaced.close()
            yield self._sql

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another is part of the outer one."""
        with self.connection() as sql:
            if sql.in_transaction:
                yield sql
                return
            sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with sql:
                yield sql

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.connection() as sql:
            return sql.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def revision(self, wait: bool = True) -> str:
        """Changes whenever people or their walks do."""
        with self.connection() as sql:
            if not wait:
                sql.execute("PRAGMA busy_timeout = 0")
            try:
                return str(sql.execute("SELECT max(revision) FROM state").fetchall()[0][0])
            finally:
                if not wait:
                    sql.execute(f"PRAGMA busy_timeout = {round(1000 * self.patience)}")

    def check(self) -> None:
        """Read the whole file, and raise DamagedGallery if anything is amiss."""
        with self.connection() as sql:
            self._read_through(sql)

    def damaged(self, how: str) -> DamagedGallery:
        backup = backup_of(self.path)
        if not backup.exists():
            advice = "there is no backup: move it aside, then import an export or enrol again"
        elif self.path == home.locate().gallery:
            advice = "run `edgegait restore` to go back to its backup"
        else:
            advice = f"move it aside, and copy {backup.name} to its place"
        return DamagedGallery(f"the gallery {self.path} is damaged ({how}); {advice}")

    def _open(self) -> None:
        # Only a file that is not there yet is opened here: closing one would drop this process's SQLite locks on it.
        if not self.path.exists():
            if backup_of(self.path).exists():
                raise self.damaged("the file is missing")
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(0o600, exist_ok=False)
        if self.path.is_dir():
            raise EdgegaitError(f"the gallery {self.path} is a folder, not a file")
        if not os.access(self.path, os.R_OK):
            raise PermissionError(13, "Permission denied")
        identity = _identity(self.path)
        sql = sqlite3.connect(self.path, timeout=self.patience, isolation_level=None, check_same_thread=False)
        try:
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA", "cell_size_check = ON"):
                sql.execute(f"PRAGMA {pragma}")
            if self._format(sql) < len(schema.MIGRATIONS):
                self._migrate(sql)
            if self._check and self.path.stat().st_size <= _CHECKED_ON_OPENING:
                self._read_through(sql)
        except BaseException:
            sql.close()
            raise
        self._sql, self._identity = sql, identity

    def _format(self, sql: sqlite3.Connection) -> int:
        application, version, tables = sql.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchall()[0]
        if not (application or version or tables):
            if backup_of(self.path).exists():
                raise self.damaged("the file is empty")
        elif application != schema.APPLICATION_ID or version < 1:
            raise self.damaged("it is some other kind of database")
        if version > len(schema.MIGRATIONS):
            raise EdgegaitError(
                f"the gallery {self.path} has format {version}, from a newer edgegait: upgrade this one"
            )
        return int(version)

    def _migrate(self, sql: sqlite3.Connection) -> None:
        if self.path.stat().st_uid == os.getuid():
            self.path.chmod(home.private_mode(self.path.parent))
        sql.execute("BEGIN IMMEDIATE")
        with sql:
            # Read again under the lock. executescript() is of no use here, since it commits first.
            for script in schema.MIGRATIONS[self._format(sql) :]:
                for statement in script.split(";\n"):
                    sql.execute(statement)
            sql.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            sql.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def _read_through(self, sql: sqlite3.Connection) -> None:
        if sql.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise self.damaged("its tables fail SQLite's check")
        # Cast, as damage can change a value's type.
        walks = sql.execute(
            """SELECT id, checksum, CAST(coalesce(data, '') AS BLOB)
            FROM walks LEFT JOIN packed_walks ON walk = id WHERE person IS NOT NULL"""
        )
        spoilt = [walk for walk, checksum, data in walks if zlib.crc32(data) != checksum]
        if spoilt:
            raise self.damaged(f"walk {spoilt[0]} fails its checksum")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.Error, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # none, where stored text is not UTF-8
            if code == sqlite3.SQLITE_READONLY:
                self._identity = ()  # a file that was opened read-only stays so until it is opened again
            if code in _DAMAGE:
                raise self.damaged(str(error) if code else "it holds unreadable text") from error
            raise StorageError(f"the gallery {self.path} is unchanged: {_TROUBLES.get(code, error)}") from error
        except OSError as error:
            shut_out = isinstance(error, PermissionError) and self.path.parent == home.INSTALLED.state
            advice = "; ask to join the group edgegait, then log in again" if shut_out else ""
            raise StorageError(f"can't open the gallery {self.path}: {error.strerror}{advice}") from error


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino
