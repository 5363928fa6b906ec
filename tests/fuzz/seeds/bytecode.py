import tempfile
from collections.abc import Iterator
from pathlib import Path

import jdks

IMPORTS = """import com.sun.jna.*; import java.lang.foreign.*; import java.util.*;
import static java.lang.foreign.MemoryLayout.*; import static java.lang.foreign.ValueLayout.*;
"""
# The classes of one seed have names that start with the same letter.
SEEDS = """
@Structure.FieldOrder({"a", "b", "c"}) class A extends Structure {
  public NativeLong a; public A1[] b = new A1[Native.POINTER_SIZE / 2]; public A2 c;
  A() { super(Platform.isWindows() ? ALIGN_NONE : ALIGN_DEFAULT); }
}
class A1 extends Union { public char a; public double b; }
class A2 extends IntegerType { A2() { super(Native.SIZE_T_SIZE); } }

class B extends Structure {
  public int a; public byte[] b;
  B(int n) { b = new byte[n]; a = size(); }
  protected List<String> getFieldOrder() {
    List<String> order = new ArrayList<>();
    for (String name : "a,b".split(",")) order.add(name.trim());
    return order;
  }
}

interface C extends Library {
  C I = Native.load("c", C.class, Map.of(OPTION_FUNCTION_MAPPER,
      (FunctionMapper) (library, method) -> "c_" + method.getName()));
  int f(String a, C1 b, long[] c, Object... d);
}
interface C1 extends Callback { void run(Pointer a); }

class D {
  static final MemoryLayout L = structLayout(JAVA_INT.withName("a"), paddingLayout(4),
      sequenceLayout(3, unionLayout(ADDRESS, JAVA_LONG)).withName("b"), pick(2)).withName("d");
  static MemoryLayout pick(int n) {
    switch (System.getProperty("os.arch")) {
      case "amd64": return n > 0 ? pick(n - 1) : JAVA_LONG;
      default: return Linker.nativeLinker().canonicalLayouts().get("long");
    }
  }
}

class E {
  static Object link(String name, long n) {
    try {
      while (n > 3) n = n >> 1 ^ 1;
      return SymbolLookup.loaderLookup().find(name).map(symbol -> Linker.nativeLinker()
          .downcallHandle(symbol, FunctionDescriptor.of(JAVA_INT, ADDRESS),
                          Linker.Option.firstVariadicArg(1))).orElseThrow();
    } catch (RuntimeException failure) { return null; }
  }
  Object f(long n) { return link("e", n); }
}
"""


def seeds() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, "Seeds.java")
        source.write_text(IMPORTS + SEEDS)
        jdks.require(25).run("javac", "-cp", jdks.debian_jar("jna"), "-d", directory, source)
        for letter in "ABCDE":
            yield b"".join(path.read_bytes() for path in Path(directory).glob(f"{letter}*.class"))
