if(NOT GTest_FOUND)
  message(WARNING "GoogleTest is missing, so the unit tests are left out")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE rules LLVMTargetParser LLVMSupport GTest::gtest_main)
# The tests are many and small, so they take longer to optimise than to run.
target_compile_options(unit-tests PRIVATE -O0)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)
