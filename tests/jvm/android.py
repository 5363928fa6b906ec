"""Android's tools as Debian has them: smali, which writes DEX files, and a real ART 11.

JVM_LAYOUT_ART  a directory into which the packages of ART 14 were unpacked, to use in its place
"""

import functools
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import art_boot
import jdks
import live
from live import Shape

LIBRARIES = "usr/lib/x86_64-linux-gnu"
HEADER = Path("/usr/include/android/nativehelper/jni.h")
UNPACKED = os.environ.get("JVM_LAYOUT_ART")
#: The API level of the ART that is asked.
LEVEL = 34 if UNPACKED else 30


def assemble(classes: Iterable[str]) -> Path:
    """A DEX file of classes that are written in smali."""
    jars = map(jdks.debian_jar,
               ("smali", "dexlib2", "smali-util", "guava", "jcommander", "antlr3-runtime"))
    directory = live.scratch()
    for index, text in enumerate(classes):
        (directory / f"{index}.smali").write_text(text + "\n", encoding="utf-8")
    dex = directory / "classes.dex"
    done = subprocess.run([jdks.require(17).tool("java"), "-cp", os.pathsep.join(map(str, jars)),
                           "org.jf.smali.Main", "assemble", "-o", dex, directory],
                          capture_output=True, text=True)
    # smali reports a fault in its input with status 0.
    assert dex.exists(), done.stderr
    return dex


@functools.cache
def _host() -> tuple[list[jdks.Word], Path]:
    """The command that starts ART, and the DEX file that it boots from."""
    root = Path(UNPACKED or "/")
    libraries = root / LIBRARIES / "android"
    if not (libraries / "libart.so.0").exists() or not HEADER.exists():
        jdks.missing("ART, from the packages dexdump and android-libnativehelper-dev,")
    host = live.scratch() / "host"
    # Debian's libart names none of the libraries that it needs.
    needed = [libraries / f"lib{name}.so.0" for name in (
        "art", "sigchain", "base", "log", "ziparchive", "backtrace", "nativebridge",
        "nativeloader")]
    for name in ("cpu_features", "tinyxml2") if UNPACKED else ():
        needed += (root / LIBRARIES).rglob(f"lib{name}.so.*")
    jdks.output_of("g++", "-std=c++17", "-fPIC", Path(__file__).parent / "art/host.cpp", "-o", host,
                   "-Wl,--no-as-needed,--allow-shlib-undefined", *needed, "-l:libz.so.1",
                   "-l:liblz4.so.1", "-latomic", "-ldl", "-pthread")
    search = os.pathsep.join(map(str, [libraries, root / LIBRARIES, root / "usr/lib/7zip",
                                       root / "usr/lib/p7zip", f"/{LIBRARIES}"]))
    loader = root / LIBRARIES / "ld-linux-x86-64.so.2"
    homes = [f"ANDROID_{name}={host.parent}" for name in ("ROOT", "DATA", "ART_ROOT")]
    return ["env", *homes, loader, "--library-path", search, host], assemble(
        art_boot.classes(LEVEL))


def shapes(dex: Path, fields: Sequence[tuple[str, str, str, str]]) -> dict[str, Shape]:
    """Asks ART about each class, declaring class, field name and descriptor."""
    command, boot = _host()
    questions = live.scratch() / "fields.txt"
    questions.write_text("".join(" ".join(row) + "\n" for row in fields), encoding="utf-8")
    answers = jdks.output_of(*command, f"{boot}:{dex}", questions).splitlines()
    found: dict[str, Shape] = {}
    for (name, owner, field, _), answer in zip(fields, answers, strict=True):
        offset, size = map(int, answer.split())
        # The heap rounds up what ART calls the size.
        shape = found.setdefault(name, Shape(-(-size // 8) * 8, []))
        shape.fields.append((offset, owner, field))
        shape.fields.sort()
    return found
