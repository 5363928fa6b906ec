import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Lists classes with the JDK's own readers, so that one which the tool overlooks is noticed. */
final class ClassNames {
  private ClassNames() {}

  static List<String> ofJdk() throws IOException {
    List<String> names = new ArrayList<>();
    String bootPath = System.getProperty("sun.boot.class.path");
    if (bootPath == null) {
      Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
      try (DirectoryStream<Path> all = Files.newDirectoryStream(modules)) {
        for (Path module : all) {
          names.addAll(under(module));
        }
      }
      return names;
    }
    for (String jar : bootPath.split(File.pathSeparator)) {
      if (new File(jar).isFile()) {
        names.addAll(in(new File(jar)));
      }
    }
    for (File jar : new File(System.getProperty("java.home"), "lib/ext").listFiles()) {
      if (jar.getName().endsWith(".jar")) {
        names.addAll(in(jar));
      }
    }
    return names;
  }

  static List<String> in(File jarOrDirectory) throws IOException {
    if (jarOrDirectory.isDirectory()) {
      return under(jarOrDirectory.toPath());
    }
    try (ZipFile jar = new ZipFile(jarOrDirectory)) {
      return namesOf(jar.stream().map(ZipEntry::getName));
    }
  }

  private static List<String> under(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return namesOf(files.map(file -> root.relativize(file).toString()));
    }
  }

  private static List<String> namesOf(Stream<String> paths) {
    return paths.filter(path -> path.endsWith(".class") && !path.startsWith("META-INF/"))
        .map(path -> path.substring(0, path.length() - ".class".length()).replace('/', '.'))
        .filter(name -> !name.equals("module-info"))
        .collect(Collectors.toList());
  }
}
