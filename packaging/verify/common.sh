# shellcheck shell=bash
# Shared helpers: a temporary directory or Debian chroot, a virtual display, and keyboard input.

set -euo pipefail
cd "$(dirname "$0")/../.."

export DISPLAY=${VERIFY_DISPLAY:-:82} LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive
output_directory=$PWD/build/verify
root_directory=$(mktemp -d)
chmod 755 "$root_directory"
mkdir -p "$output_directory"

# Each command runs in its own namespaces, so no mount or process outlives its command.
run_in_chroot() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child sh -c '
        mount -t proc proc "$0/proc"
        mount --rbind /dev "$0/dev"
        mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
        exec chroot "$0" "$@"' "$root_directory" \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DISPLAY="$DISPLAY" LANG="$LANG" DEBIAN_FRONTEND=noninteractive "$@"
}

run_as_user() { run_in_chroot runuser -u teacher -- "$@"; }

create_chroot() {
    echo "== Creating a minimal Debian $1"
    debootstrap --variant=minbase "$1" "$root_directory" >"$output_directory/debootstrap.log"
    mkdir -p /tmp/.X11-unix "$root_directory/tmp/.X11-unix"
    run_in_chroot useradd --create-home teacher
}

install_in_chroot() {
    run_in_chroot apt-get update -qq
    run_in_chroot apt-get install -qq --no-install-recommends "$@" >"$output_directory/apt.log" 2>&1
}

start_display() {
    Xvfb "$DISPLAY" -screen 0 1600x900x24 -noreset 2>/dev/null &
    xvfb_pid=$!
    sleep 2
    kill -0 "$xvfb_pid" # fails if the display is in use
    openbox >/dev/null 2>&1 &
}

# Retries a command until it succeeds, with a timeout of 120 seconds.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "Timed out waiting for: $*" && return 1; }
        sleep 0.5
    done
}

# Waits for the window whose title matches, and gives it keyboard focus.
activate_window() {
    wait_until xdotool search --onlyvisible --name "$1" windowactivate
    sleep 2
}

press_keys() { xdotool key --delay 200 "$@"; }
type_text() { xdotool type --delay 60 "$1"; }
save_screenshot() { import -window root "$output_directory/$1.png"; }

quit_app() {
    press_keys ctrl+q
    wait_until sh -c '! xdotool search --onlyvisible --name "Dice Lab"'
    wait $!
}

# Types three rolls into a new lab, and saves it under this name.
type_rolls_and_save() {
    activate_window "Untitled.*Dice Lab"
    type_text "4, 6, 12,"
    press_keys ctrl+s
    activate_window "Save Lab"
    press_keys Home shift+End
    type_text "$1"
    press_keys Return
    activate_window "leçon 1[*]? .* Dice Lab"
}

# Adds a fourth roll to the saved lab, which has just been opened.
add_roll_and_save() {
    activate_window "leçon 1[*]? .* Dice Lab"
    type_text "7,"
    press_keys ctrl+s
    sleep 1
}

# Checks the output of `dicelab analyze --json` on standard input.
assert_four_rolls() { grep -F '"n": 4, "counts": {"4": 1, "6": 1, "7": 1, "12": 1}'; }

clean_up() {
    local status=$?
    if [[ -v xvfb_pid ]]; then
        ((status == 0)) || save_screenshot failure || true
        kill "$xvfb_pid" || true
    fi
    rm -rf --one-file-system "$root_directory"
    ((status == 0)) && echo "Passed. Screenshots are in $output_directory" || echo "FAILED. See $output_directory"
}
trap clean_up EXIT
