#pragma once

#include "java/Classes.h"
#include "java/JavaSources.h"
#include "model/JavaSite.h"

#include <map>

namespace jvmlayout {

/// Finds declarations in Java and Kotlin sources, as class files give lines only for code.
class JavaSourceLocator {
public:
  JavaSourceLocator(const Spec &spec, Classes &classes) : sources(spec), classes(classes) {}

  /// The class's file, with no line, if its source is not found.
  FileLocation find(const JavaSite &site);

private:
  struct Outline {
    std::string file;
    /// For each line, the column of its first token, or 0.
    std::vector<unsigned> indents;
    /// By `Outer$Inner`, and then `.field` or `.method()`. Overloads are in their order.
    std::map<std::string, std::vector<FileLocation>> declarations;
  };

  static Outline getOutline(const std::string &file);

  JavaSources sources;
  Classes &classes;
  std::map<std::string, Outline> byFile;
  /// With the class's own file, and null if there is no source.
  std::map<std::string, std::pair<std::string, const Outline *>> byClass;
};

} // namespace jvmlayout
