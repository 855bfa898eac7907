# Installs every library under lib/, the tools, the headers and a CMake package.
# The tree has the layout of the build folder, and the tools find the rest of it
# from their own place, so it can be moved.

include(CMakePackageConfigHelpers)

# Sets `result` to the targets of a directory and of those below it.
function(hpf_collect_targets directory result)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    hpf_collect_targets(${child} below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Installs those of the targets whose type matches the regular expression
# `types`. The package calls HPFDriver HPF::Driver, and hpfc HPF::hpfc.
function(hpf_install_targets types)
  foreach(target IN LISTS ARGN)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "${types}")
      continue()
    endif()
    string(REGEX REPLACE "^HPF" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT HPFTargets
      RUNTIME DESTINATION bin
      LIBRARY DESTINATION lib
      ARCHIVE DESTINATION lib
      INCLUDES DESTINATION include)
  endforeach()
endfunction()

hpf_collect_targets(lib libraries)
hpf_install_targets("_LIBRARY" HPFUsesMLIR ${libraries})
hpf_collect_targets(tools tools)
hpf_install_targets("EXECUTABLE|MODULE_LIBRARY" ${tools})

install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include
  FILES_MATCHING REGEX "\\.(h|h\\.inc|td|f90)$" PATTERN CMakeFiles EXCLUDE)
if(TARGET HPFFortranRuntime)
  install(FILES lib/Frontend/Runtime/hpf-commons.ld DESTINATION lib)
  install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hpf-modules
    DESTINATION lib)
endif()
install(DIRECTORY docs examples DESTINATION share/doc/hpf)

set(package lib/cmake/hpf)
get_directory_property(HPF_LINK_FLAGS DIRECTORY lib/Driver
  DEFINITION HPF_LINK_FLAGS)
configure_package_config_file(cmake/HPFConfig.cmake.in HPFConfig.cmake
  INSTALL_DESTINATION ${package} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(HPFConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT HPFTargets NAMESPACE HPF:: DESTINATION ${package})
install(FILES
  ${PROJECT_BINARY_DIR}/HPFConfig.cmake
  ${PROJECT_BINARY_DIR}/HPFConfigVersion.cmake
  cmake/HPFAddExecutable.cmake
  DESTINATION ${package})
