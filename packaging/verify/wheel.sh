#!/usr/bin/env bash
# Installs the last commit as a wheel and from Git, each in a fresh environment, and uses both.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

repository=$PWD
cd "$root_directory"
git clone --quiet "$repository" source
python3 -m pip wheel --quiet --no-deps ./source
rm -rf source
start_display

for package in "$root_directory"/dicelab-*.whl "git+file://${repository// /%20}"; do
    echo "== Installing $package"
    home_directory=$(mktemp -d --tmpdir="$root_directory")
    python3 -m venv "$home_directory/venv"
    "$home_directory/venv/bin/pip" install --quiet "$package"
    dicelab=(env XDG_CONFIG_HOME="$home_directory" XDG_DATA_HOME="$home_directory" "$home_directory/venv/bin/dicelab")
    lab_path="$home_directory/leçon 1.dicelab"

    "${dicelab[@]}" exact sum | grep 35/6
    find "$home_directory/venv" -name dicelab.mo | grep /de/
    "${dicelab[@]}" exact 2W6 --language de | grep Erwartungswert
    "${dicelab[@]}" simulate tenzi --trials 1000 --json | grep -o '"n": 1000'
    "${dicelab[@]}" &
    type_rolls_and_save "$lab_path"
    add_roll_and_save
    press_keys F1
    activate_window "Dice Lab Manual"
    save_screenshot wheel-manual
    press_keys Escape
    activate_window "leçon 1"
    quit_app
    "${dicelab[@]}" analyze "$lab_path" --json | assert_four_rolls
done
