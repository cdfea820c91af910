# The parsers and what they call, so that the rest of the product need not be built with Clang.
set(sources
    domain/link/code.cpp domain/link/host.cpp domain/link/numeric_host.cpp
    domain/link/option_rules.cpp domain/link/packed_options.cpp domain/link/query.cpp
    domain/link/target.cpp domain/link/url_parts.cpp
    domain/visit/record/agent.cpp domain/visit/record/batch.cpp
    domain/visit/record/parked_batch.cpp domain/visit/record/visitor_classifier.cpp
    domain/visit/record/visitor_facts.cpp domain/visit/report/report_builder.cpp
    domain/visit/store/fold.cpp domain/visit/store/long_tail.cpp domain/visit/store/segment.cpp
    domain/visit/store/tally.cpp
    infra/text/csv.cpp infra/text/library_unicode.cpp
    infra/system/time_text.cpp infra/system/time_zone.cpp
    infra/http/api/fields.cpp infra/http/api/multipart.cpp infra/http/api/options_json.cpp
    infra/http/api/replies.cpp infra/http/message.cpp
    infra/transfer/arrivals.cpp infra/transfer/cells.cpp infra/transfer/columns.cpp
    infra/transfer/csv_row_parser.cpp infra/transfer/file_reader.cpp infra/transfer/layout.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(parsers PUBLIC infra_libraries)
target_link_options(parsers INTERFACE -fsanitize=fuzzer)

add_custom_target(fuzzers)
foreach(name forms imports links packing)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE parsers)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
