import errno
import os
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from dicelab.errors import InputError
from dicelab.storage import atomic_write
from dicelab.storage.atomic_write import validate_pdf_output_path, write_atomically

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")


@pytest.fixture
def existing_path(tmp_path):
    (tmp_path / "labs").mkdir()
    path = tmp_path / "labs" / "lab.dicelab"
    path.write_bytes(b"old")
    return path


def test_a_file_is_replaced_and_no_temporary_file_remains(existing_path):
    write_atomically(existing_path, b"new")
    assert {path.name: path.read_bytes() for path in existing_path.parent.iterdir()} == {
        "lab.dicelab": b"new"
    }


def test_the_data_is_synced_before_the_rename(existing_path, monkeypatch):
    observations = []
    monkeypatch.setattr(
        os, "fsync", lambda file: observations.append((os.fstat(file).st_size, existing_path.read_bytes()))
    )
    write_atomically(existing_path, b"newer")
    assert observations[0] == (5, b"old")


@pytest.mark.parametrize("function_name", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("code", "expected_message"),
    [(errno.ENOSPC, "The disk is full"), (errno.EACCES, "folder is read-only"), (errno.EROFS, "read-only")],
)
def test_a_failure_is_explained_and_leaves_the_old_file(
    existing_path, monkeypatch, function_name, code, expected_message
):
    def raise_error(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, function_name, raise_error)
    with pytest.raises(InputError, match=expected_message):
        write_atomically(existing_path, b"new")
    assert {path.name: path.read_bytes() for path in existing_path.parent.iterdir()} == {
        "lab.dicelab": b"old"
    }


def test_a_read_only_file_is_not_replaced(existing_path):
    existing_path.chmod(0o444)
    with pytest.raises(InputError, match="The file is read-only"):
        write_atomically(existing_path, b"new")
    assert existing_path.read_bytes() == b"old"


def test_a_directory_or_a_missing_parent_is_rejected(existing_path):
    with pytest.raises(InputError, match="belongs to a folder"):
        write_atomically(existing_path.parent, b"new")
    with pytest.raises(InputError, match="folder does not exist"):
        write_atomically(existing_path.parent / "gone" / "lab.dicelab", b"new")


@posix_only
def test_permissions_and_links_are_kept(existing_path):
    existing_path.chmod(0o640)
    link = existing_path.with_name("link.dicelab")
    link.symlink_to(existing_path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), existing_path.read_bytes(), existing_path.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


@posix_only
def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / ("x" * 255)
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize(("failure_count", "expected"), [(3, b"new"), (99, b"old")])
def test_a_rename_that_is_blocked_on_windows_is_retried(existing_path, monkeypatch, failure_count, expected):
    delays, original_replace = [], os.replace

    def replace_unless_blocked(source, target):
        if len(delays) < failure_count:
            raise PermissionError(errno.EACCES, "in use")
        original_replace(source, target)

    monkeypatch.setattr(atomic_write, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "replace", replace_unless_blocked)
    monkeypatch.setattr(time, "sleep", delays.append)
    with nullcontext() if expected == b"new" else pytest.raises(InputError, match="another program"):
        write_atomically(existing_path, b"new")
    assert [path.read_bytes() for path in existing_path.parent.iterdir()] == [expected]
    assert sum(delays) < 2


def test_macos_requests_a_full_sync_before_the_rename(existing_path, monkeypatch):
    calls = []
    fcntl = SimpleNamespace(
        F_FULLFSYNC=51, fcntl=lambda _, code: calls.append((code, existing_path.read_bytes()))
    )
    monkeypatch.setattr(atomic_write, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    write_atomically(existing_path, b"new")
    assert calls[0] == (51, b"old")


def test_a_pdf_may_replace_only_a_pdf_that_is_not_an_input(tmp_path):
    pdf_path, csv_path = tmp_path / "report.pdf", tmp_path / "foxes.csv"
    validate_pdf_output_path(pdf_path, [csv_path])
    pdf_path.write_bytes(b"%PDF-1.4")
    csv_path.write_bytes(b"7,8,9")
    validate_pdf_output_path(pdf_path, [csv_path])
    with pytest.raises(InputError, match="is not a PDF"):
        validate_pdf_output_path(csv_path)
    with pytest.raises(InputError, match="one of the input files"):
        validate_pdf_output_path(pdf_path, [tmp_path / ".." / tmp_path.name / "report.pdf"])
