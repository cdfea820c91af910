find_package(GTest CONFIG REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)

# RapidCheck starts from the seed of support/seed.hpp too. A skipped or disabled test is a failure.
function(add_run name)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND sh -c [[RC_PARAMS="seed=${TEST_SEED:-1} $RC_PARAMS" exec "$@"]] sh ${ARGN})
  set_tests_properties(${name} PROPERTIES
                       TIMEOUT 600 FAIL_REGULAR_EXPRESSION "  SKIPPED |YOU HAVE [0-9]+ DISABLED")
endfunction()

function(add_suite name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  batch_by_folder(${name}_tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_include_directories(${name}_tests PRIVATE .)
  target_link_libraries(${name}_tests PRIVATE app GTest::gmock_main ${RAPIDCHECK})
  add_run(${name} $<TARGET_FILE:${name}_tests>)
endfunction()

add_suite(unit)
add_suite(contract)
add_run(contract_postgres /usr/bin/python3 tests/e2e/postgres.py $<TARGET_FILE:contract_tests>)

# A case of their property test is a whole database. The deep tier tries more.
set_tests_properties(contract contract_postgres PROPERTIES
                     ENVIRONMENT_MODIFICATION "RC_PARAMS=string_prepend:max_success=15 ")
