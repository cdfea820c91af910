add_library(closed_loop STATIC tools/closed_loop.cpp tools/tls_client.cpp)
target_include_directories(closed_loop PUBLIC ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(closed_loop PRIVATE OpenSSL::SSL)

add_custom_target(bench_tools)

function(add_bench_tool name)
  add_executable(${name} tools/${name}.cpp)
  target_link_libraries(${name} PRIVATE closed_loop ${ARGN})
  add_dependencies(bench_tools ${name})
endfunction()

add_bench_tool(redirect_load)
add_bench_tool(create_load)
add_bench_tool(sqlite_inserts PkgConfig::c_libraries)
add_bench_tool(stock_clicks infra)

# Not among bench_tools: it is run by hand.
add_executable(generator_speed tools/generator_speed.cpp)
target_link_libraries(generator_speed PRIVATE app)
