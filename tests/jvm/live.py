"""Asks a running JVM for layouts, through the Java program in probe/."""

import atexit
import functools
import os
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jdks
from jdks import Jdk, Word


@dataclass(frozen=True)
class Shape:
    size: int
    #: Offset, declaring class and name of each instance field, inherited ones too, by offset.
    fields: list[tuple[int, str, str]]


@dataclass
class Answer:
    classes: dict[str, Shape] = field(default_factory=dict)
    #: Base, scale and size.
    arrays: dict[str, tuple[int, ...]] = field(default_factory=dict)
    unloadable: dict[str, str] = field(default_factory=dict)


def scratch() -> Path:
    """An empty directory that lasts until the program ends."""
    directory = Path(tempfile.mkdtemp(prefix="jvm-layout-")).resolve()
    atexit.register(shutil.rmtree, directory)
    return directory


def oldest_jdk() -> Jdk:
    found = [release for release in jdks.RELEASES if release in jdks.installed()]
    return jdks.require(found[0] if found else 17)


def compiler_for(jdk: Jdk) -> Jdk:
    """The JDK itself; for a JRE, the newest JDK whose classes it loads."""
    if jdk.tool("javac").exists():
        return jdk
    return jdks.require(max(release for release in jdks.RELEASES if release <= jdk.release))


def javac(jdk: Jdk, output: Path, *arguments: Word) -> Path:
    output.mkdir(parents=True, exist_ok=True)
    jdk.run("javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-encoding",
            "UTF-8", "-d", output, *arguments)
    return output


@functools.cache
def probe_jar() -> Path:
    directory = scratch()
    javac(oldest_jdk(), directory, *sorted(Path(__file__).with_name("probe").glob("*.java")))
    with zipfile.ZipFile(directory / "probe.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Probe\n")
        for compiled in directory.glob("*.class"):
            jar.write(compiled, compiled.name)
    return directory / "probe.jar"


def probe_command(jdk: Jdk, flags: Sequence[str], arguments: Sequence[Word],
                  classpath: Sequence[Path] = ()) -> list[Word]:
    command: list[Word] = [jdk.tool("java"), *jdk.launcher_flags.split(), *flags]
    if jdk.release >= 9:
        command += [f"--add-opens=java.base/{package}=ALL-UNNAMED"
                    for package in ("java.lang", "jdk.internal.misc")]
        command += ["--add-modules=ALL-SYSTEM"] if "--jdk" in arguments else []
    return command + ["-cp", os.pathsep.join(map(str, [probe_jar(), *classpath])), "Probe",
                      *arguments]


def ask(jdk: Jdk, flags: str, arguments: Sequence[Word], classpath: Sequence[Path] = ()) -> Answer:
    """`arguments` are the probe's. They must take in every superclass but Object."""
    # These only save time, and keep the JVM's warnings out of the answer. Verification must stay
    # on, as it decides whether an event that declares `duration` gains a second one.
    harmless = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr"] + ["-Xlog:disable"] * (jdk.release >= 9)
    options = ["-XX:+UnlockDiagnosticVMOptions", *harmless, f"-javaagent:{probe_jar()}"]
    text = jdks.output_of(*probe_command(jdk, options + flags.split(), arguments, classpath))

    answer = Answer()
    rows = {}
    for line in text.split("\n")[:-1]:
        kind, name, *columns = line.split("\t")
        if kind == "class":
            rows[name] = columns
        elif kind == "array":
            answer.arrays[name] = tuple(map(int, columns))
        else:
            answer.unloadable[name] = columns[0]

    @functools.cache
    def fields_of(name: str) -> list[tuple[int, str, str]]:
        if name in ("", "java.lang.Object"):
            return []
        parent, _, *pairs = rows[name]
        own = [(int(offset), name, member) for member, offset in zip(pairs[::2], pairs[1::2])]
        return sorted(fields_of(parent) + own)

    for name, (_, size, *_) in rows.items():
        try:
            answer.classes[name] = Shape(int(size), fields_of(name))
        except KeyError as missing:
            # Listing a class's fields loads their types, which loading a subclass does not.
            answer.unloadable[name] = answer.unloadable[missing.args[0]]
    return answer
