# Everything but native/clang is free of Clang's headers, which keeps it quick to build and to test.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/rules/native/clang/")
add_library(rules STATIC ${sources})
target_include_directories(rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rules PUBLIC llvm-headers
  PRIVATE PkgConfig::Expat PkgConfig::Libzip PkgConfig::Yaml PkgConfig::Z3 PkgConfig::Zlib)
set_target_properties(rules PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
precompile(rules)

file(GLOB_RECURSE clang_sources CONFIGURE_DEPENDS native/clang/*.cpp)
add_library(clang-facts STATIC ${clang_sources})
target_link_libraries(clang-facts PUBLIC rules)
set_target_properties(clang-facts PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
precompile(clang-facts <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
           <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h>)
