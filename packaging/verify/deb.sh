#!/usr/bin/env bash
# Installs, uses and purges dist/*.deb in a minimal Debian chroot without Python. Requires root.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

lab_path="/home/teacher/Mes dés à jouer/leçon 1.dicelab"

# The app is gio's child, and the namespace has to wait for it.
# shellcheck disable=SC2016
run_gio() { run_as_user sh -c 'gio "$@" | cat' - "$@" & }

create_chroot "${1:-bookworm}"
echo "== Installing, with only the declared dependencies"
cp dist/dicelab_*.deb "$root_directory/tmp/dicelab.deb"
install_in_chroot /tmp/dicelab.deb
run_in_chroot sh -c '! command -v python3'
# Qt uses its GTK theme only on desktops that have GTK.
run_in_chroot LD_LIBRARY_PATH=/usr/lib/dicelab/lib/numpy.libs:/usr/lib/dicelab/lib/scipy.libs \
    sh -c '! find /usr/lib/dicelab -name "*.so*" ! -name libqgtk3.so -exec ldd {} + | grep "not found"'
run_as_user dicelab exact sum | grep 35/6

echo "== Starting from the desktop entry, typing and saving"
install_in_chroot libglib2.0-bin shared-mime-info desktop-file-utils # what any desktop has
run_in_chroot desktop-file-validate /usr/share/applications/dicelab.desktop
run_as_user mkdir "$(dirname "$lab_path")"
start_display
run_gio launch /usr/share/applications/dicelab.desktop
type_rolls_and_save "$lab_path"
save_screenshot deb-saved
quit_app

echo "== Opening the saved lab through its file type"
run_as_user rm -r /home/teacher/.local/share/dicelab # so that the rolls cannot come from the autosave
run_gio open "$lab_path"
add_roll_and_save
save_screenshot deb-reopened
quit_app
run_as_user dicelab analyze "$lab_path" --json | assert_four_rolls

echo "== Removing"
run_in_chroot dpkg --purge dicelab >/dev/null
test ! -e "$root_directory/usr/lib/dicelab"
test -s "$root_directory$lab_path"
