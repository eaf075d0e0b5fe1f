import threading

from dicelab.gui.shell import startup
from tests.support import wait_until


def test_scipy_is_preloaded_off_the_gui_thread(window, monkeypatch):
    import_threads, freeze_calls = {}, []
    monkeypatch.setattr(
        startup, "import_module", lambda name: import_threads.update({name: threading.current_thread()})
    )
    monkeypatch.setattr("gc.freeze", lambda: freeze_calls.append(True))
    startup.schedule_preloading(window)
    wait_until(lambda: freeze_calls)
    assert import_threads["scipy.special"] is not threading.main_thread()
