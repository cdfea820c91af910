# The oldest compilers that build tinyhop. Clang is for the sanitizers, and uses GCC's standard library.
set(required_GNU 16)
set(required_Clang 22)
set(required ${required_${CMAKE_CXX_COMPILER_ID}})
string(REGEX MATCH "^[0-9]+" release ${CMAKE_CXX_COMPILER_VERSION})
if(NOT required OR release LESS required)
  message(FATAL_ERROR "tinyhop needs GCC ${required_GNU} or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. See docs/testing.md.")
endif()
# A later compiler may warn of more, which should not stop a user's build.
if(release EQUAL required)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# GCC inlines no function that a shared library could replace.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
                    -Wno-missing-field-initializers)
add_compile_options(-fstack-protector-strong $<$<CONFIG:Release>:-D_FORTIFY_SOURCE=3>)
add_link_options(LINKER:-z,relro,-z,now LINKER:--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  # Debian 13's mold cannot read the script through which GCC 16 links libatomic.
  add_link_options("$<$<CONFIG:Debug>:-fuse-ld=mold;$<$<CXX_COMPILER_ID:GNU>:-fno-link-libatomic>>")
endif()
