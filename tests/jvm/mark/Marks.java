import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Prints, for each situation, its name, an object's first word, and what the program knows. */
public class Marks {
  static final class Other {}

  static Unsafe unsafe;
  static volatile Object garbage;

  static void report(String situation, Object object, long known) {
    System.out.printf("%s 0x%x %d%n", situation, unsafe.getLong(object, 0L), known);
  }

  static long collections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
      count += collector.getCollectionCount();
    return count;
  }

  public static void main(String[] arguments) throws Exception {
    Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
    theUnsafe.setAccessible(true);
    unsafe = (Unsafe) theUnsafe.get(null);
    long thread = unsafe.getLong(Thread.currentThread(),
        unsafe.objectFieldOffset(Thread.class.getDeclaredField("eetop")));

    report("new", new Object(), 0);
    report("other-class", new Other(), 0);
    Object unhashed = new Other();
    synchronized (unhashed) {
      report("first-lock", unhashed, thread);
    }
    for (int i = 0; i < 8; i++) {
      Object hashed = new Object();
      report("hashed-" + i, hashed, System.identityHashCode(hashed));
    }

    Object lock = new Object();
    int hash = System.identityHashCode(lock);
    synchronized (lock) {
      report("held", lock, hash);
    }
    report("released", lock, hash);
    synchronized (lock) {
      lock.wait(1);
      report("waited", lock, hash);
    }

    // With the serial collector, each young collection adds one to a survivor's age.
    System.gc();
    long before = collections();
    Object survivor = new Object();
    while (collections() < before + 9) garbage = new byte[100_000];
    report("aged", survivor, collections() - before);
  }
}
