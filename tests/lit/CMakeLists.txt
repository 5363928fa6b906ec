find_file(LIT NAMES lit.py lit NO_DEFAULT_PATH
          PATHS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
if(NOT LIT OR NOT Python3_FOUND)
  message(WARNING "lit or Python is missing, so the lit tests are left out")
  return()
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter ${LIT} -sv --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})
