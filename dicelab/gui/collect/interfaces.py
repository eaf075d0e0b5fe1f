"""The system's list of network interfaces."""

from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface

from dicelab.server.addresses import Interface


def list_interfaces() -> list[Interface]:
    """Return an entry for each IPv4 address of each running interface, including loopback."""
    flag, kind = QNetworkInterface.InterfaceFlag, QNetworkInterface.InterfaceType
    return [
        Interface(
            interface.humanReadableName(),
            entry.ip().toString(),
            is_wireless=interface.type() == kind.Wifi,
            is_virtual=interface.type() == kind.Virtual or flag.IsPointToPoint in interface.flags(),
        )
        for interface in QNetworkInterface.allInterfaces()
        if flag.IsUp | flag.IsRunning in interface.flags()
        for entry in interface.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
    ]
