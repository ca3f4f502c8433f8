cmake_minimum_required(VERSION 3.18)
project(gait_pd)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} msg/*.msg action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces std_msgs)

# The ROS wheels name include folders of the machine that built them, and CMake refuses a missing one.
get_directory_property(targets IMPORTED_TARGETS)
list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
foreach(target IN LISTS targets)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    list(FILTER folders EXCLUDE REGEX "^/opt/python/")
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
  endif()
endforeach()

# rosidl has already claimed ament_python_install_package() for this name, so the sources are copied beside
# its output. What an editable pip install generated in the tree stays behind.
install(DIRECTORY gait_pd/ DESTINATION ${PYTHON_INSTALL_DIR}/gait_pd
  REGEX "/gait_pd/(msg|action)$" EXCLUDE
  PATTERN "*.so" EXCLUDE
  PATTERN "__pycache__" EXCLUDE)
install(DIRECTORY scripts/ DESTINATION lib/${PROJECT_NAME} USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/gait-pd DESTINATION bin)
install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN "__pycache__" EXCLUDE)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
