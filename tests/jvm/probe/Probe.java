import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Prints what the running JVM did with classes, without initializing them. Each argument is a jar
 * or directory that is also on the class path, --jdk, --arrays, or a class's name. Lines have
 * tab-separated columns:
 *
 * <pre>
 * class NAME SUPERCLASS SIZE [FIELD OFFSET]...   its own instance fields
 * array TYPE[LENGTH] BASE SCALE SIZE
 * unloadable NAME REASON
 * </pre>
 *
 * Sizes are 0 unless this also runs as an agent.
 */
public final class Probe {
  private static Instrumentation instrumentation;

  private final PrintWriter out = new PrintWriter(
      new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)));
  private final Internals internals = new Internals();
  private final InstanceSizes sizes =
      instrumentation == null ? null : new InstanceSizes(internals, instrumentation);
  // Unlike getDeclaredFields, this filters nothing out.
  private final Method declaredFields =
      Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);

  private Probe() throws ReflectiveOperationException {
    declaredFields.setAccessible(true);
  }

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Probe probe = new Probe();
    for (String argument : arguments) {
      if (argument.equals("--arrays")) {
        probe.printArrays();
        continue;
      }
      List<String> names = argument.equals("--jdk") ? ClassNames.ofJdk()
          : argument.contains(File.separator) ? ClassNames.in(new File(argument))
          : Arrays.asList(argument);
      for (String name : names) {
        probe.printClass(name);
      }
    }
    probe.out.flush();
  }

  private void printClass(String name) throws ReflectiveOperationException {
    Class<?> type;
    Field[] fields;
    try {
      type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
      if (type.isInterface()) {
        return;
      }
      fields = (Field[]) declaredFields.invoke(type, false);
    } catch (ReflectiveOperationException | LinkageError | SecurityException failure) {
      Throwable reason = failure.getCause() == null ? failure : failure.getCause();
      out.println("unloadable\t" + name + "\t" + reason.toString().replace('\n', ' '));
      return;
    }
    StringBuilder line = new StringBuilder("class\t").append(name).append('\t');
    line.append(type == Object.class ? "" : type.getSuperclass().getName());
    line.append('\t').append(sizes == null ? 0 : sizes.of(type));
    for (Field field : fields) {
      if (!Modifier.isStatic(field.getModifiers())) {
        line.append('\t').append(field.getName()).append('\t').append(internals.offsetOf(field));
      }
    }
    out.println(line);
  }

  private void printArrays() throws ReflectiveOperationException {
    for (Class<?> element : new Class<?>[] {boolean.class, byte.class, char.class, short.class,
             int.class, float.class, long.class, double.class, Object.class}) {
      for (int length : new int[] {0, 1, 2, 3, 4, 5, 9, 1001}) {
        Object array = Array.newInstance(element, length);
        out.println("array\t" + element.getName() + "[" + length + "]\t"
            + internals.arrayBase(array.getClass()) + "\t" + internals.arrayScale(array.getClass())
            + "\t" + instrumentation.getObjectSize(array));
      }
    }
  }
}
