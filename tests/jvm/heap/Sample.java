package sample;

import java.lang.ref.PhantomReference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.LongSupplier;

/** Fills a heap the same way on any JVM, says so, and waits for its input to end. */
public class Sample {
  static class Base { byte b; long l; Object r; short s; }
  static class Sub extends Base { byte c; Object q; int i; }
  static class Flag { boolean on; }
  static class Flagged extends Flag { boolean also; }
  static class FlaggedAgain extends Flagged { short count; }
  static class Empty {}
  static class Every { boolean z; byte b; char c; short s; int i; float f; long j; double d; }
  static class Boxed { int value; }
  enum Colour { RED, GREEN }
  class Inner { int x; }

  // Their superclasses have @Contended fields, injected fields, or fields that vary by release.
  static class Worker extends Thread { byte state; }
  static class Loader extends ClassLoader { int loaded; }
  static class Failure extends RuntimeException { int code; }
  static class Registry extends HashMap<String, String> { byte kind; }
  static class Padded { @sun.misc.Contended long hot; int cold; }

  // Nothing but these is reachable from a Tree, and a Tree reaches all of them.
  static class Tree { long id; Branch[] branches; Class<?> type = Sample.class; }
  static class Stem { Leaf shared; }
  static class Branch extends Stem { int n; Tree tree; Branch next; }
  static class Leaf { byte weight; }

  static class Watcher { Object soft, weak, phantom; }
  static class Idler { Object soft, weak, phantom; }

  static final List<Object> kept = new ArrayList<>();

  static void keep(int count, java.util.function.IntFunction<Object> maker) {
    for (int i = 0; i < count; i++) kept.add(maker.apply(i));
  }

  static Tree tree(int size, Leaf leaf) {
    Tree tree = new Tree();
    tree.branches = new Branch[size + 2];
    for (int i = 0; i < size; i++) {
      Branch branch = tree.branches[i] = new Branch();
      branch.tree = tree;
      branch.shared = i % 2 == 0 ? leaf : new Leaf();
      branch.next = new Branch();
    }
    return tree;
  }

  static Watcher watcher(Object watched) {
    kept.add(watched);
    Watcher watcher = new Watcher();
    watcher.soft = new SoftReference<>(watched);
    watcher.weak = new WeakReference<Object>(watched) {};
    watcher.phantom = new PhantomReference<>(watched, null);
    return watcher;
  }

  static Idler idler() {
    Watcher ofNothing = watcher(null);
    Idler idler = new Idler();
    idler.soft = ofNothing.soft;
    idler.weak = ofNothing.weak;
    idler.phantom = ofNothing.phantom;
    return idler;
  }

  public static void main(String[] arguments) throws Exception {
    Leaf leaf = new Leaf();
    keep(1000, i -> new Base());
    keep(2000, i -> new Sub());
    keep(300, i -> new Flagged());
    keep(5000, i -> new FlaggedAgain());
    keep(7, i -> new Empty());
    keep(11, i -> new Every());
    keep(13, i -> new Boxed());
    keep(1, i -> Colour.RED);
    keep(17, i -> new Sample().new Inner());
    keep(3, i -> new Worker());
    keep(2, i -> new Loader());
    keep(5, i -> new Failure());
    keep(19, i -> new Registry());
    keep(23, i -> new Padded());
    keep(29, i -> (LongSupplier) () -> i);
    keep(600, i -> new Sub[i]);
    keep(9, i -> new Base[i][i]);
    // Unlike byte[] or int[], these are primitives that no JDK keeps data in while it idles.
    keep(301, i -> new float[i]);
    keep(1, i -> new double[100_000]);
    keep(40, i -> tree(i, leaf));
    keep(10, i -> watcher(new Every[50]));
    keep(10, i -> idler());
    System.out.println("ready");
    System.in.read();
  }
}
