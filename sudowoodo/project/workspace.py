"""The folder of projects that the app lists: make, delete, pack into one file and restore."""

import io
import os
import re
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sudowoodo.errors import InputError
from sudowoodo.project import files, jobs
from sudowoodo.project.database import FILE_NAME
from sudowoodo.project.store import LOCK, PREPARED, TABLES, Project
from sudowoodo.tables.archive import zipped_files

HOME_VARIABLE, OUTSIDE_VARIABLE = "SUDOWOODO_HOME", "SUDOWOODO_PROJECT"
LONGEST_FOLDER_NAME = 40
_PACKED = re.compile(rf"{re.escape(FILE_NAME)}|{TABLES}/[0-9a-f]{{{files.DIGEST_LENGTH}}}\.parquet")


class Workspace:
    """The projects in `home`, and one `outside` it that the command line named. Each is known by a key."""

    def __init__(self, home: Path, outside: Path | None = None) -> None:
        self.home, self.outside = home, outside

    @classmethod
    def from_environment(cls) -> Workspace:
        home, outside = os.environ.get(HOME_VARIABLE), os.environ.get(OUTSIDE_VARIABLE)
        return cls(Path(home or Path.home() / "Sudowoodo").resolve(), Path(outside).resolve() if outside else None)

    def key(self, folder: Path) -> str:
        return folder.name if folder.parent == self.home else f"{folder.name}-{files.digest(str(folder))[:6]}"

    def folders(self) -> dict[str, Path]:
        """By key, the last worked on first. Keys are looked up here, so one from a link can name no other folder."""
        found = [*self.home.glob("[!.]*"), *filter(None, [self.outside])]
        changed = {folder: (folder / FILE_NAME).stat().st_mtime for folder in found if (folder / FILE_NAME).is_file()}
        return {self.key(folder): folder for folder in sorted(changed, key=changed.__getitem__, reverse=True)}

    def create[AnyProject: Project](self, kind: type[AnyProject], name: str) -> AnyProject:
        if not name.strip():
            raise InputError("give the project a name")
        return kind.at(self._new_folder(name), name.strip())

    def restore(self, packed: bytes, file_name: str) -> Path:
        """Unpack what `pack` made as a new project, beside any that is there."""
        self.home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.home, prefix=files.UNFINISHED) as scratch:
            draft = Path(scratch, "upload")
            draft.mkdir(mode=0o700)
            for name, content in zipped_files(packed, file_name):
                if _PACKED.fullmatch(name):
                    with files.appearing(draft / name) as path:
                        path.write_bytes(content)
            try:
                project = Project(draft)
                project.database.change("DELETE FROM jobs")  # Their processes were on another computer.
                for name in project.every_table():
                    project.table(name)
            except (ValueError, FileNotFoundError) as error:
                raise InputError(f"cannot restore {file_name}: {str(error).replace(str(draft), 'it')}") from None
            folder = self._new_folder(project.name)
            folder.rmdir()
            return draft.rename(folder)

    def _new_folder(self, name: str) -> Path:
        """The number makes the name free, and one that Windows allows: it has no "con"."""
        self.home.mkdir(parents=True, exist_ok=True)
        stem = "-".join(re.findall(r"\w+", name.lower()))[:LONGEST_FOLDER_NAME] or "project"
        for number in count(1):
            folder = self.home / f"{stem}-{number}"
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
                break
        return folder


def pack(project: Project) -> bytes:
    """The tables, settings and answers as one zip file. The prepared state is large and can be made again."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive, project.database.transaction(write=False) as connection:
        for digest in {table.digest for table in project.every_table().values()}:
            path = files.table_path(project.folder / TABLES, digest)
            archive.write(path, f"{TABLES}/{path.name}")
        archive.writestr(FILE_NAME, connection.serialize(), ZIP_DEFLATED)
    return packed.getvalue()


def delete(project: Project) -> None:
    """Remove all that Sudowoodo put in the folder, and the folder too unless it holds something else."""
    jobs.cancel(project)
    for name in (FILE_NAME, LOCK):
        (project.folder / name).unlink(missing_ok=True)
    for name in (TABLES, PREPARED, jobs.LOGS):
        shutil.rmtree(project.folder / name, ignore_errors=True)
    with suppress(OSError):
        project.folder.rmdir()
