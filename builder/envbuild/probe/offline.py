"""Blocks network access for this process and its children, on sites that allow no network namespace."""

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
_SET_SECCOMP = 22
_SET_NO_NEW_PRIVS = 38
_FILTER_MODE = 2
_LOAD = 0x20
_JUMP_IF_EQUAL = 0x15
_RETURN = 0x06
_ALLOW = 0x7FFF0000
_FAIL_WITH = 0x00050000
_CALL_OFFSET = 0
_FIRST_ARGUMENT_OFFSET = 16


def deny_internet_sockets() -> None:
    """Install a seccomp filter, which needs no privilege. It cannot tell addresses apart, so loopback goes too."""
    # An instruction has an operation, how many instructions to skip if true and if false, and a value.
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
    prctl = ctypes.CDLL(None).prctl
    zero = ctypes.c_ulong(0)
    failed = prctl(_SET_NO_NEW_PRIVS, ctypes.c_ulong(1), zero, zero, zero)
    if failed or prctl(_SET_SECCOMP, ctypes.c_ulong(_FILTER_MODE), header, zero, zero):
        raise CheckError("check-failed", "not run, because this machine cannot block its network access")
