import ast
import importlib
import plistlib
import re
import sys
import zipfile
from importlib.metadata import PathDistribution, distribution
from pathlib import Path, PurePath

import pytest

PROJECT_DIRECTORY = Path(__file__).parents[2]


@pytest.fixture
def freeze(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT_DIRECTORY / "packaging")
    return importlib.import_module("freeze")


@pytest.fixture
def notices(freeze):
    return importlib.import_module("notices")


def get_imported_names(source_path):
    for node in ast.walk(ast.parse(source_path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_source_imports_no_module_that_the_bundle_excludes(freeze):
    excluded_prefixes = tuple(f"{name}." for name in freeze.EXCLUDED_MODULES)
    violations = [
        (path.name, name)
        for path in (PROJECT_DIRECTORY / "dicelab").rglob("*.py")
        for name in get_imported_names(path)
        if f"{name}.".startswith(excluded_prefixes)
    ]
    assert not violations


@pytest.mark.parametrize(
    ("path", "is_expected"),
    [
        ("babel/locale-data/en_GB.dat", True),
        ("babel/locale-data/pt.dat", True),
        ("babel/locale-data/pt_PT.dat", True),
        ("Qt/translations/qtbase_pt_BR.qm", True),
        ("babel/locale-data/fr.dat", False),
        ("Qt/translations/qtbase_fr.qm", False),
    ],
)
def test_locale_data_is_bundled_for_english_and_each_catalog(freeze, tmp_path, path, is_expected):
    (tmp_path / "locale/pt_BR").mkdir(parents=True)
    assert any(map(PurePath(path).match, freeze.get_locale_file_patterns(tmp_path))) == is_expected


@pytest.mark.skipif(sys.platform == "win32", reason="requires symbolic links")
def test_mac_app_has_the_libraries_beside_its_executable(freeze, tmp_path, monkeypatch):
    (tmp_path / "bundle/lib").mkdir(parents=True)
    for name in "bundle/dicelab", "bundle/lib/library.zip", "icon.icns":
        (tmp_path / name).touch(0o755)
    monkeypatch.setattr(freeze, "BUILD_DIRECTORY", tmp_path)
    monkeypatch.setattr(freeze, "BUNDLE_DIRECTORY", tmp_path / "bundle")
    monkeypatch.setattr(freeze, "MAC_APP_DIRECTORY", tmp_path / "Test.app")
    monkeypatch.setattr(freeze.subprocess, "run", lambda *_, **__: None)  # codesign
    freeze.create_mac_app()
    contents = tmp_path / "Test.app/Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert (contents / "MacOS" / info["CFBundleExecutable"]).stat().st_mode & 0o100
    assert (contents / "MacOS/lib/library.zip").is_file()
    assert (contents / "Resources" / info["CFBundleIconFile"]).is_file()


def test_bundled_distributions_are_found_in_the_directory_and_the_archive(notices, tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "distribution", str)
    for name in "numpy", "json", "PySide6":
        (tmp_path / name).mkdir()
    with zipfile.ZipFile(tmp_path / "library.zip", "w") as archive:
        archive.writestr("segno/__init__.pyc", "")
    assert notices.find_bundled_distributions(tmp_path) == ["freeze-core", "numpy", "segno"]


def test_distribution_without_a_license_file_fails_the_build(notices, tmp_path):
    (tmp_path / "METADATA").write_text("Name: unlicensed\nVersion: 1\n")
    with pytest.raises(SystemExit, match=r"unlicensed .* no license file"):
        notices.get_distribution_notice(PathDistribution(tmp_path))


def test_every_embedded_component_has_a_license_text(notices):
    texts = [path.read_text("utf-8") for path in notices.LICENSES_DIRECTORY.glob("*-components.txt")]
    texts.append(notices.get_distribution_notice(distribution("python-calamine")).text)
    available = {path.stem for path in notices.LICENSES_DIRECTORY.glob("texts/*.txt")}
    for text in texts:
        expressions = re.findall(r"^  License: (.+)", text, re.MULTILINE)
        assert expressions
        for expression in expressions:
            for term in expression.split(" AND "):
                assert available & set(re.findall(r"[\w.-]+", term)), expression
