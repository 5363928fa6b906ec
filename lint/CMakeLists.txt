file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(jvm-layout ${sources})
target_include_directories(jvm-layout PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(jvm-layout PRIVATE
  JVM_LAYOUT_VERSION="${PROJECT_VERSION}"
  JVM_LAYOUT_RESOURCE_DIR="${CLANG_RESOURCE_DIRECTORY}")
target_link_libraries(jvm-layout PRIVATE clang-facts clangTooling clangParse LLVMSupport)
precompile(jvm-layout <llvm/Support/CommandLine.h> <llvm/Support/JSON.h>)

include(CheckLinkerFlag)
include(CheckPIESupported)
check_pie_supported(LANGUAGES CXX)
set_target_properties(jvm-layout PROPERTIES POSITION_INDEPENDENT_CODE ON)

# These only save time, so a linker that lacks one goes without.
function(link_if_possible flags supported)
  check_linker_flag(CXX "LINKER:${flags},--fatal-warnings" ${supported})
  if(${supported})
    target_link_options(jvm-layout PRIVATE LINKER:${flags})
  endif()
endfunction()
# Relocating Clang's tables is much of a short run, and packed relocations are quicker to read.
link_if_possible(-z,pack-relative-relocs PACKS_RELOCATIONS)
# It lets Linux map the code in large pages.
link_if_possible(-z,max-page-size=0x200000 ALIGNS_SEGMENTS)
