set(package ${CMAKE_CURRENT_BINARY_DIR}/hpf)
file(GLOB sources CONFIGURE_DEPENDS hpf/*.py hpf/py.typed)
add_custom_command(OUTPUT package.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} $<TARGET_FILE:hpf> ${package}
  COMMAND ${CMAKE_COMMAND} -E touch package.stamp
  DEPENDS hpf ${sources}
  COMMENT "Assembling the Python package")
add_custom_target(hpf-python ALL DEPENDS package.stamp)

install(DIRECTORY ${package} DESTINATION lib/python3/dist-packages
  COMPONENT python PATTERN __pycache__ EXCLUDE)
