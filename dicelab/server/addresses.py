"""Chooses the address to listen on, and opens the socket. Nothing here sends a packet."""

import os
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

from dicelab.errors import InputError, quote_text
from dicelab.i18n import gettext

DEFAULT_PORT = 8036
_VIRTUAL_NAME = re.compile(
    r"(?i)^(docker|br-|veth|virbr|vmnet|vbox|lxc|lxd|cni|tun|tap|utun|wg|zt|awdl|llw)"
    r"|virtualbox|vmware|vpn|tailscale|wireguard|zerotier|hamachi"
)


class Address(NamedTuple):
    """An empty `host` or a zero `port` is chosen automatically."""

    host: str = ""
    port: int = 0


class Interface(NamedTuple):
    name: str
    host: str  # its IPv4 address
    is_wireless: bool = False
    is_virtual: bool = False


def parse_address(text: str) -> Address:
    """Parse HOST:PORT, where either part may be missing. The wildcard host means the likeliest interface."""
    host, _, port = text.partition(":")
    with suppress(ValueError):
        is_automatic = not host or (host != "localhost" and IPv4Address(host).is_unspecified)
        if 0 <= int(port or 0) <= 65535:
            return Address("" if is_automatic else host, int(port or 0))
    message = gettext("{text} is not an IPv4 address and port, such as 192.168.1.20:8036.")
    raise InputError(message.format(text=quote_text(text)))


def is_loopback(host: str) -> bool:
    return host == "localhost" or host.startswith("127.")


def rank_interfaces(interfaces: Iterable[Interface]) -> list[Interface]:
    """Sort `interfaces` by how likely it is that phones in the room can reach them, likeliest first."""

    def get_sort_key(interface: Interface) -> tuple[bool, ...]:
        address = IPv4Address(interface.host)
        return (
            address.is_loopback,
            address.is_link_local,
            interface.is_virtual or bool(_VIRTUAL_NAME.search(interface.name)),
            not interface.is_wireless,
            not address.is_private,
        )

    return sorted(interfaces, key=get_sort_key)


def open_listener(address: Address, preferred_port: int) -> socket.socket:
    """Listen on `address`. If its port is 0, use `preferred_port`, or any port if that is taken."""
    if not address.port:
        with suppress(OSError):
            return socket.create_server((address.host, preferred_port))
    try:
        return socket.create_server(address)
    except OSError as error:
        message = gettext("Dice Lab cannot listen on {host}:{port}. {reason}.")
        reason = os.strerror(error.errno or 0)
        raise InputError(message.format(host=address.host, port=address.port, reason=reason)) from error
