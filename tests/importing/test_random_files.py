"""No generated file is misread. Set DICELAB_RANDOM_FILES=10000 for the full study."""

import os
from collections import Counter

import pytest

from dicelab.importing.sources import read_paths
from tests.importing.random_files import generate_file, generate_hard_file

FILE_COUNT = int(os.environ.get("DICELAB_RANDOM_FILES", "400"))
REGRESSION_SEEDS = {
    generate_file: [
        534, 759, 884, 1322, 4492, 7028, 7093, 7571, 9988, 101369, 505508, 701008, 701849, 706219, 2700228,
        9005960, 9008883,
    ],
    generate_hard_file: [
        3, 11, 75, 624, 1003, 1139, 2223, 3214, 3445, 4275, 5611, 6342, 6426, 7643, 20792, 9302821, 9309195,
    ],
}  # fmt: skip


def classify_reading(file, path):
    """Return "correct", "asked" (a question or an error), or "misread"."""
    path.write_bytes(file.data)
    sources = read_paths([path], file.experiment)
    if any(source.question or source.result.error_count for source in sources):
        return "asked"
    counts = [
        Counter(dict(zip(file.experiment.support, team.rolls.counts.tolist(), strict=True)))
        for source in sources
        for team in source.result.teams
    ]
    return "correct" if counts == file.expected_counts else "misread"


@pytest.mark.parametrize("generate", REGRESSION_SEEDS)
def test_random_files_are_never_misread_and_seldom_need_a_question(tmp_path, generate):
    totals, misread_seeds = Counter(), []
    for seed in sorted({*range(FILE_COUNT), *REGRESSION_SEEDS[generate]}):
        file = generate(seed)
        reading = classify_reading(file, tmp_path / "rolls.csv")
        totals["known" if file.has_known_headings else "unknown", reading] += 1
        misread_seeds += [seed] * (reading == "misread")
    print(sorted(totals.items()))
    assert misread_seeds == []
    assert totals["known", "correct"] >= 0.95 * (totals["known", "correct"] + totals["known", "asked"])
