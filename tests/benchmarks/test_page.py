from tests.benchmarks.measure import BenchmarkResult
from tests.benchmarks.page import format_section, update_page


def test_a_run_replaces_only_its_own_section(tmp_path):
    path = tmp_path / "page.md"

    def write_section(name, *results):
        section_text = format_section(name, f"The method of {name}.", "Two cores.", results)
        update_page(path, ["first", "second", "third"], name, section_text)

    write_section("second", BenchmarkResult("d6 | d8", "", "60 ms", "≤ 50 ms", False))
    write_section("first", BenchmarkResult("Old row", "", "70 ms", "≤ 50 ms", False))
    write_section(
        "first", BenchmarkResult("New row", "", "9 ms", "≤ 50 ms"), BenchmarkResult("Total", "", "1 s")
    )
    text = path.read_text("utf-8")
    assert "Old row" not in text
    assert "| [first](#first) | 1 | 0 |\n| [second](#second) | 0 | **1** |\n| third | not run | |\n" in text
    expected_parts = [
        "The method of first.",
        "| New row | 9 ms |  | ≤ 50 ms | met |",
        "The method of second.",
        r"| d6 \| d8 | 60 ms |  | ≤ 50 ms | **missed** |",
    ]
    assert sorted(expected_parts, key=text.index) == expected_parts
