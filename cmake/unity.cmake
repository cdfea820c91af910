# Most of a compiler's time goes on library headers, so a unity build joins sources into batches.
# Batches follow folders: a new file then changes its own batch, and the others stay in ccache.
set(TINYHOP_SMALLEST_BATCH 12 CACHE STRING "A folder with fewer sources joins its parent's batch")

# batch_by_folder(TARGET ROOT) batches the sources that TARGET has so far, which are under ROOT.
function(batch_by_folder target root)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  batch_subfolders(${root} "${sources}" rest)
  make_batch(${root} ${rest})
endfunction()

# Makes a batch of each large enough folder below `folder`, and gives the sources that are left.
function(batch_subfolders folder sources result)
  set(left "")
  file(GLOB entries ${folder}/*)
  foreach(entry IN LISTS entries)
    if(IS_DIRECTORY ${entry})
      batch_subfolders(${entry} "${sources}" inside)
      list(LENGTH inside count)
      if(count LESS TINYHOP_SMALLEST_BATCH)
        list(APPEND left ${inside})
      else()
        make_batch(${entry} ${inside})
      endif()
    elseif(entry IN_LIST sources)
      list(APPEND left ${entry})
    endif()
  endforeach()
  set(${result} ${left} PARENT_SCOPE)
endfunction()

function(make_batch folder)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
  string(MAKE_C_IDENTIFIER ${path} name)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${name})
endfunction()
