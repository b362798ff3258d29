"""Reads the resource bundles in ICU4C's data library. The format is described in ICU's `uresdata.h`."""

import ctypes
import struct
from dataclasses import dataclass
from functools import cache

STRING, TABLE, ALIAS, TABLE32, TABLE16, SHORT_STRING, INTEGER, ARRAY, ARRAY16, INTEGERS = 0, 2, 3, 4, 5, 6, 7, 8, 9, 14
USES_POOL = 4


@dataclass
class Alias:
    target: str


def unpack(code: str, address: int, count: int = 1) -> tuple[int, ...]:
    layout = f"={count}{code}"
    return struct.unpack(layout, ctypes.string_at(address, struct.calcsize(layout)))


def after_header(address: int) -> int:
    return address + unpack("H", address)[0]


def utf16(address: int, length: int) -> str:
    return ctypes.string_at(address, 2 * length).decode("utf-16")


def short_string(address: int) -> str:
    first, second, third = unpack("H", address, 3)
    if first & 0xFC00 != 0xDC00:
        length = 0
        while unpack("H", address + 2 * length)[0]:
            length += 1
        return utf16(address, length)
    if first < 0xDFEF:
        return utf16(address + 2, first & 0x3FF)
    if first < 0xDFFF:
        return utf16(address + 4, (first - 0xDFEF) << 16 | second)
    return utf16(address + 6, second << 16 | third)


class Bundle:
    """One `.res` file. It may share keys and strings with the others of its folder, through their pool."""

    def __init__(self, address: int, pool: "Bundle | None"):
        self.start = after_header(address)
        self.root, sizes, keys_end, _, _, _, attributes = unpack("I", self.start, 7)
        self.keys = self.start + 4 + 4 * (sizes & 0xFF)
        self.units = self.start + 4 * keys_end
        self.own_key_limit = 4 * keys_end if self.units > self.keys else 0
        self.pool: Bundle = pool if pool and attributes & USES_POOL else self
        self.pool_limit = sizes >> 8 | (attributes & 0xF000) << 12
        self.pool_limit16 = attributes >> 16

    def key(self, offset: int) -> str:
        is_own = offset < self.own_key_limit
        address = self.start + offset if is_own else self.pool.keys + offset - self.own_key_limit
        return ctypes.string_at(address).decode()

    def string(self, offset: int) -> str:
        is_own = offset >= self.pool_limit
        return short_string(self.units + 2 * (offset - self.pool_limit) if is_own else self.pool.units + 2 * offset)

    def strings16(self, address: int, count: int) -> list[str]:
        shift = self.pool_limit - self.pool_limit16
        return [self.string(at if at < self.pool_limit16 else at + shift) for at in unpack("H", address, count)]

    def values(self, address: int, count: int) -> list:
        return [self.value(resource) for resource in unpack("I", address, count)]

    def value(self, resource: int):
        kind, offset = resource >> 28, resource & 0x0FFFFFFF
        if kind == INTEGER:
            return offset - (offset >> 27 << 28)
        if kind == SHORT_STRING:
            return self.string(offset)
        address = self.units + 2 * offset if kind in (TABLE16, ARRAY16) else self.start + 4 * offset
        count = unpack("H" if kind in (TABLE, TABLE16, ARRAY16) else "I", address)[0] if offset else 0
        if kind == STRING:
            return utf16(address + 4, count)
        if kind == ALIAS:
            return Alias(utf16(address + 4, count))
        if kind == INTEGERS:
            return list(unpack("i", address + 4, count))
        if kind == ARRAY:
            return self.values(address + 4, count)
        if kind == ARRAY16:
            return self.strings16(address + 2, count)
        if kind in (TABLE, TABLE16):
            keys = map(self.key, unpack("H", address + 2, count))
            if kind == TABLE16:
                return dict(zip(keys, self.strings16(address + 2 + 2 * count, count)))
            return dict(zip(keys, self.values(address + 4 * (count // 2 + 1), count)))
        if kind == TABLE32:
            keys = map(self.key, unpack("i", address + 4, count))
            return dict(zip(keys, self.values(address + 4 + 4 * count, count)))
        return None


class Library:
    def __init__(self, path: str, version: int):
        contents = after_header(ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(path), f"icudt{version}_dat")))
        offsets = unpack("I", contents + 4, 2 * unpack("I", contents)[0])
        names = (ctypes.string_at(contents + offset).decode().partition("/")[2] for offset in offsets[::2])
        self.files = {name: contents + offset for name, offset in zip(names, offsets[1::2])}

    @cache
    def read(self, name: str, folder: str = "") -> dict:
        """A bundle as nested dictionaries and lists. One that does not exist is empty."""
        address = self.files.get(f"{folder}{name}.res")
        if address is None:
            return {}
        pool = self.files.get(f"{folder}pool.res")
        bundle = Bundle(address, Bundle(pool, None) if pool else None)
        return bundle.value(bundle.root)
