# A missing tool leaves out the tests that need it, and says so.
find_package(GTest)
find_package(Python3 COMPONENTS Interpreter)

add_subdirectory(unit)
add_subdirectory(lit)
add_subdirectory(fuzz)

if(NOT Python3_FOUND OR JVM_LAYOUT_SANITIZE)
  message(NOTICE "The Python tests are left out: they need Python, and a build with no sanitizers")
  return()
endif()

# Each test_NAME.py is a unittest module. Verbose output names what was skipped, and why.
set(environment "JVM_LAYOUT_BIN=$<TARGET_FILE:jvm-layout>" "JVM_LAYOUT_LLVM=${LLVM_VERSION_MAJOR}"
                "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/jvm" "CLANG=${LLVM_TOOLS_BINARY_DIR}/clang")
foreach(suite jvm sources workflow)
  file(GLOB modules CONFIGURE_DEPENDS ${suite}/test_*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module STEM stem)
    string(REGEX REPLACE "^test_" "${suite}-" name ${stem})
    string(REPLACE "_" "-" name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${stem}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
    set_tests_properties(${name} PROPERTIES LABELS ${suite} ENVIRONMENT "${environment}")
  endforeach()
endforeach()
