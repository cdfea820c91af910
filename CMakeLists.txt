cmake_minimum_required(VERSION 4.4)
project(tinyhop VERSION 0.1.0 LANGUAGES CXX)

option(TINYHOP_TESTS "Build the unit and contract tests" OFF)
option(TINYHOP_FUZZERS "Build the fuzzers, which need Clang" OFF)

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/embed.cmake)
include(cmake/unity.cmake)

# A layer is a folder of src/ and a library of the same name.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  batch_by_folder(${name} ${PROJECT_SOURCE_DIR}/src/${name})
endfunction()

add_layer(domain)
target_link_libraries(domain PUBLIC Threads::Threads)

add_layer(infra)
target_link_libraries(infra PUBLIC domain infra_libraries)
embed_folder(infra migrations src/infra/db/migrations)
embed_folder(infra postgres_scripts deploy/postgresql)
embed_folder(infra redis_scripts src/infra/redis/scripts)
include(cmake/openapi.cmake)
embed_files(infra specification ${PROJECT_BINARY_DIR}/api ${PROJECT_BINARY_DIR}/api/openapi.json)
embed_folder(infra web web)

add_layer(app)
target_link_libraries(app PUBLIC infra app_libraries)
target_compile_definitions(app PRIVATE TINYHOP_VERSION="${PROJECT_VERSION}")

add_executable(tinyhop src/app/main.cpp)
target_link_libraries(tinyhop PRIVATE app)
install(TARGETS tinyhop)
install(FILES deploy/tinyhop.1 DESTINATION share/man/man1)

add_subdirectory(bench EXCLUDE_FROM_ALL)

if(TINYHOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TINYHOP_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
