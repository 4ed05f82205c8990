"""Takes the network from this process and its children, where a site allows no network namespace."""

from __future__ import annotations

import ctypes
import errno
import platform
import socket
import struct

from .outcome import CheckError

# The number of the `socket` system call.
_SOCKET_CALL = {"x86_64": 41, "aarch64": 198}
# From <linux/prctl.h>, <linux/seccomp.h> and <linux/bpf_common.h>.
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_CALL_OFFSET, _FIRST_ARGUMENT_OFFSET = 0, 16


def deny_internet_sockets() -> None:
    """Install a seccomp filter, which needs no privilege. It cannot tell addresses apart, so loopback goes too."""
    # Each has an operation, the instructions to skip if it holds and if not, and a value.
    program = [
        (_LOAD, 0, 0, _CALL_OFFSET),
        (_JUMP_IF_EQUAL, 0, 4, _SOCKET_CALL[platform.machine()]),
        (_LOAD, 0, 0, _FIRST_ARGUMENT_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, socket.AF_INET),
        (_JUMP_IF_EQUAL, 0, 1, socket.AF_INET6),
        (_RETURN, 0, 0, _FAIL_WITH | errno.ENETUNREACH),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_ulong(0)
    if prctl(_SET_NO_NEW_PRIVS, ctypes.c_ulong(1), zero, zero, zero) or prctl(
        _SET_SECCOMP, ctypes.c_ulong(_FILTER_MODE), header, zero, zero
    ):
        raise CheckError(
            "check-failed", "it was not run, since this machine has no way to keep it off the network"
        )
