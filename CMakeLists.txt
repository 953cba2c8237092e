cmake_minimum_required(VERSION 3.16)
project(sitpaa_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages}
  DEPENDENCIES builtin_interfaces geometry_msgs sensor_msgs std_msgs)

# This target exports NumPy's headers, and CMake refuses those of a .venv inside the source tree.
if(TARGET ${PROJECT_NAME}__rosidl_generator_py)
  set_property(TARGET ${PROJECT_NAME}__rosidl_generator_py PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
endif()

# ament_python_install_package would collide with the generated package of the same name.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${python_dir}/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE PATTERN definitions EXCLUDE)
# In the source tree this is a link. Bags are read and written with it, without ROS.
install(DIRECTORY msg/ DESTINATION ${python_dir}/${PROJECT_NAME}/definitions)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

function(install_program name module arguments)
  configure_file(scripts/program.in programs/${name} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/programs/${name} DESTINATION lib/${PROJECT_NAME})
endfunction()

foreach(node uwb_ranging leg_state radar_bridge radar_posture acoustic_posture follower
    simulator gazebo recorder player)
  install_program(${node} nodes.run "['${node}']")
endforeach()
install_program(nodes nodes.run "")
install_program(sitpaa cli.main "")
install(PROGRAMS ${PROJECT_BINARY_DIR}/programs/sitpaa DESTINATION bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
