"""Synthetic rolls, teams and roll files."""

import numpy as np

from dicelab.lab.rolls import Rolls, Team


def create_rolls(experiment, roll_count, seed=0):
    shape = roll_count, experiment.dice_count
    faces = np.random.default_rng(seed).integers(1, experiment.side_count + 1, shape, np.uint8)
    return Rolls.from_arrays(experiment, experiment.evaluate_faces(faces.T), True, faces)


def create_teams(experiment, team_count, roll_count):
    """Return `team_count` teams, in sections of 12."""
    return tuple(
        Team(
            f"Team {index + 1}",
            create_rolls(experiment, roll_count, [team_count, index]),
            section=f"Period {index // 12 + 1}" * (team_count > 12),
        )
        for index in range(team_count)
    )


def write_roll_file(output_directory, row_count, seed=0):
    """Write a CSV file with the faces and the sum of two dice in each row, and return its path."""
    faces = np.random.default_rng(seed).integers(1, 7, (row_count, 2)).tolist()
    lines = (f"{first},{second},{first + second}\n" for first, second in faces)
    path = output_directory / f"{row_count}-{seed}.csv"
    path.write_text("Die 1,Die 2,Sum\n" + "".join(lines), encoding="utf-8")
    return path
