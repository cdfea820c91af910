# Every library comes from the system; nothing is vendored or downloaded.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(CLI11 CONFIG REQUIRED)
find_package(CURL 7.87 REQUIRED)
find_library(CCTZ cctz REQUIRED)
find_library(CSV csv REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_path(MUSTACHE kainjow/mustache.hpp REQUIRED)
find_package(OpenSSL REQUIRED)
find_path(PROTOZERO protozero/pbf_writer.hpp REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(c_libraries REQUIRED IMPORTED_TARGET
                  hiredis libidn2 libmaxminddb libpng libpq libsodium libutf8proc libzstd pugixml
                  qrcodegencpp sqlite3 zlib)

add_library(infra_libraries INTERFACE)
target_link_libraries(infra_libraries INTERFACE
                      Boost::json ${CCTZ} ${CSV} fmt::fmt OpenSSL::SSL PkgConfig::c_libraries
                      CURL::libcurl spdlog::spdlog)

add_library(app_libraries INTERFACE)
target_link_libraries(app_libraries INTERFACE CLI11::CLI11 tomlplusplus::tomlplusplus)
