"""Applies the address rules as each socket is made: after every look-up, and before any packet is sent."""

import errno
import socket

from aiohttp import AddrInfoType

from engines.http.addresses import AllowList


class PrivateAddress(OSError):
    """An OSError, so that the host's other addresses are still tried."""


def guarded_socket(allowed: AllowList, target: AddrInfoType) -> socket.socket:
    family, kind, protocol, _, address = target
    if not allowed.permits(address[0]):
        # The same text for every address: differing errors would be merged into a plain OSError.
        raise PrivateAddress(errno.EACCES, "private address")
    return socket.socket(family, kind, protocol)
