# Leaves out the folders in CPPMEND_SKIPPED, and defines the targets in CPPMEND_EMPTY in their place.
# CMake reads this after each project(), and a command can be wrapped only once.
if(NOT COMMAND _add_subdirectory)
  foreach(cppmend_target IN LISTS CPPMEND_EMPTY)
    add_library(${cppmend_target} INTERFACE IMPORTED GLOBAL)
  endforeach()
  macro(add_subdirectory folder)
    get_filename_component(cppmend_folder "${folder}" ABSOLUTE)
    list(FIND CPPMEND_SKIPPED "${cppmend_folder}" cppmend_index)
    if(cppmend_index EQUAL -1)
      _add_subdirectory("${folder}" ${ARGN})
    endif()
  endmacro()
endif()

# CMake refuses to generate any target while one has no source to tell its language by. Those in CPPMEND_SOURCELESS get one.
if(CPPMEND_SOURCELESS AND NOT CMAKE_VERSION VERSION_LESS 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL
    set_target_properties ${CPPMEND_SOURCELESS} PROPERTIES LINKER_LANGUAGE CXX)
endif()
