# Debian installs each LLVM under its own prefix, and its unversioned one is too old.
find_program(LLVM_CONFIG NAMES llvm-config-${JVM_LAYOUT_LLVM} llvm-config)
if(LLVM_CONFIG)
  execute_process(COMMAND ${LLVM_CONFIG} --prefix
                  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(Clang REQUIRED CONFIG HINTS ${llvm_prefix}/lib/cmake/clang)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "jvm-layout needs LLVM 19 or later, and found ${LLVM_PACKAGE_VERSION}")
endif()

# libTooling seeks its builtin headers beside the executable, where ours has none.
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -print-resource-dir
                OUTPUT_VARIABLE CLANG_RESOURCE_DIRECTORY OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

# libzip's own CMake package insists on its command-line tools.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(Expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(Zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(Yaml REQUIRED IMPORTED_TARGET yaml-cpp)

# Headers only: the plugin takes LLVM's symbols from the clang-tidy that loads it.
add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})

# Loading the shared libraries takes longer than laying out a class, so executables link statically.
# Clang's packaged targets name the shared LLVM even in their static form.
llvm_map_components_to_libnames(llvm_for_clang
  core frontendopenmp frontendhlsl frontenddriver option profiledata support targetparser
  windowsdriver bitreader mc object)
foreach(target IN LISTS CLANG_EXPORTED_TARGETS)
  if(NOT TARGET ${target})
    continue()
  endif()
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  if("LLVM" IN_LIST libraries)
    list(REMOVE_ITEM libraries LLVM)
    set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries};${llvm_for_clang}")
  endif()
endforeach()
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
