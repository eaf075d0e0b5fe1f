import socket
from pathlib import Path

import pytest

from dicelab.cli import main
from dicelab.cli.collect import parse_collect_arguments
from dicelab.errors import InputError
from dicelab.server.addresses import Address, Interface, open_listener, parse_address, rank_interfaces


def test_interfaces_are_ranked_by_likelihood():
    expected = [
        Interface("Wi-Fi", "192.168.1.20", is_wireless=True),
        Interface("eth0", "10.0.0.5"),
        Interface("VirtualBox Host-Only Network", "192.168.56.1"),
        Interface("eth1", "169.254.3.4"),
        Interface("lo", "127.0.0.1"),
    ]
    assert rank_interfaces(reversed(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ("", 0)),
        (":9000", ("", 9000)),
        ("0.0.0.0:80", ("", 80)),
        ("localhost", ("localhost", 0)),
        ("10.0.0.5:0", ("10.0.0.5", 0)),
    ],
)
def test_address_is_parsed(text, expected):
    assert parse_address(text) == expected


@pytest.mark.parametrize("text", ["8036", "10.0.0.5:65536", ":-1", ":x", "[::1]:80", "missing.dicelab"])
def test_invalid_address_exits_with_status_2(text, capsys):
    assert main(["--collect", text]) == 2
    assert "not an IPv4 address" in capsys.readouterr().err


def test_file_may_precede_or_follow_the_option():
    assert parse_collect_arguments([__file__, "--collect", ":1"]) == ([Path(__file__)], ("", 1))
    assert parse_collect_arguments(["--collect=:1", __file__]) == ([Path(__file__)], ("", 1))
    assert parse_collect_arguments(["--collect", __file__]) == ([Path(__file__)], ("", 0))


def test_taken_port_is_replaced_only_if_it_was_not_requested():
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        with open_listener(Address("127.0.0.1"), port) as listener:
            assert listener.getsockname()[1] != port
        with pytest.raises(InputError, match=f"cannot listen on 127.0.0.1:{port}"):
            open_listener(Address("127.0.0.1", port), 0)
