import threading

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.probability.dice_bias import NO_BIAS, DiceBias

BIAS = DiceBias((1, 1, 1, 1, 1, 3))


def test_new_weights_are_validated_off_the_gui_thread_and_keys_wait(app, monkeypatch):
    app.select_experiment(ExpressionExperiment.from_text("d6!"))
    release_event, validate = threading.Event(), ExpressionExperiment.validate_face_weights

    def validate_when_released(experiment, weights):
        assert release_event.wait(10)
        validate(experiment, weights)

    monkeypatch.setattr(ExpressionExperiment, "validate_face_weights", validate_when_released)
    app.context.simulator.restart_simulation(bias=BIAS)
    app.selection.run_when_ready(lambda: app.context.simulator.add_trials(100))
    assert app.selection.simulation.config.bias == NO_BIAS
    release_event.set()
    app.wait_until_idle()
    assert (app.selection.simulation.config.bias, app.data_set.trial_count) == (BIAS, 100)


def test_refused_weights_keep_the_trials(app):
    app.select_experiment(ExpressionExperiment.from_text("20d6!"))
    app.context.simulator.add_trials(100)
    app.wait_until_idle()
    app.context.simulator.restart_simulation(bias=BIAS)
    app.wait_until_idle()
    assert app.notices[-1] == "With these weights, a trial would take too many rolls."
    assert (app.selection.simulation.config.bias, app.data_set.trial_count) == (NO_BIAS, 100)
