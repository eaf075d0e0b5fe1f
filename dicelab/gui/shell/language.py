"""The window's language: its selection at start-up, and its submenu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from dicelab.gui.widgets.controls import add_choice_action
from dicelab.i18n import get_language, gettext, negotiate_language, set_language, use_language
from dicelab.i18n.language import ENGLISH, Language, add_system_region, get_language_codes, get_system_tags

_SETTINGS_KEY = "language"  # a language code, or "" for the system's language


def install_language(application: QCoreApplication, tag: str | None) -> None:
    """Set the language of the application and of Qt: `tag`, else the stored choice, else the system's."""
    set_language(language := _select_language(tag or _get_stored_code()))
    translator = QTranslator(application)
    directory = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language is not ENGLISH and translator.load(QLocale(language.code), "qtbase", "_", directory):
        application.installTranslator(translator)


def populate_language_menu(notify: Callable[[str], object], menu: QMenu) -> None:
    menu.clear()
    group = menu.findChild(QActionGroup) or QActionGroup(menu)
    names = {code: negotiate_language([code]).name for code in get_language_codes()}
    current_code = _get_stored_code() if _get_stored_code() in names else ""
    # Translators: The choice in the Language menu that follows the operating system.
    for code, name in {"": gettext("Same as System"), **names}.items():
        on_select = partial(_store_language, code, notify)
        group.addAction(add_choice_action(menu, name, on_select, is_checked=code == current_code))


def _get_stored_code() -> str:
    return str(QSettings().value(_SETTINGS_KEY, ""))


def _select_language(tag: str) -> Language:
    system_tags = get_system_tags() or QLocale.system().uiLanguages()  # macOS sets no LANG for applications
    return negotiate_language([add_system_region(tag, system_tags), *system_tags])


def _store_language(code: str, notify: Callable[[str], object]) -> None:
    """Store the choice for the next start. Rebuilding the window would interrupt entry and collection."""
    QSettings().setValue(_SETTINGS_KEY, code)
    if (language := _select_language(code)).code != get_language().code:
        with use_language(language):
            # Translators: Shown in the newly chosen language.
            message = gettext("Dice Lab will use this language the next time it starts.")
        notify(message)
