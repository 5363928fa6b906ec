import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.runtime.JVMCI;

/** Prints the class, offset and size of each injected field of those named classes that exist. */
public final class InjectedFields {
  public static void main(String[] names) {
    MetaAccessProvider classes = JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
    for (String name : names) {
      Class<?> type = Class.forName(Object.class.getModule(), name);
      if (type == null) {
        continue;
      }
      for (ResolvedJavaField field : classes.lookupJavaType(type).getInstanceFields(true)) {
        if (field.isInternal()) {
          JavaKind kind = field.getJavaKind();
          int size = kind.isObject() ? classes.getArrayIndexScale(kind) : kind.getByteCount();
          System.out.println(name + " " + field.getOffset() + " " + size);
        }
      }
    }
  }
}
