from dicelab.experiments import create_experiment
from dicelab.probability.dice_bias import NO_BIAS, DiceBias


def test_unusable_weights_give_a_notice_and_keep_the_simulation(app):
    app.select_experiment(create_experiment("tenzi", 200, 100))
    app.window.context.simulator.restart_simulation(bias=DiceBias(tuple(range(1, 101))))
    assert "too long" in app.notices[-1]
    assert app.selection.simulation.config.bias == NO_BIAS
