# Neither module links LLVM: the clang-tidy that loads them supplies its symbols.
add_library(jvm-layout-tidy MODULE Loader.cpp)
target_link_libraries(jvm-layout-tidy PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(jvm-layout-tidy PRIVATE JVM_LAYOUT_LLVM_MAJOR=${LLVM_VERSION_MAJOR})

add_library(jvm-layout-checks MODULE Module.cpp Diagnostics.cpp)
target_link_libraries(jvm-layout-checks PRIVATE clang-facts)
add_dependencies(jvm-layout-tidy jvm-layout-checks)

set_target_properties(jvm-layout-tidy jvm-layout-checks PROPERTIES PREFIX "")
set_target_properties(jvm-layout-checks PROPERTIES OUTPUT_NAME jvm-layout-checks-${LLVM_VERSION_MAJOR})
