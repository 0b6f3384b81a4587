# What `cmake --install` puts under a prefix. The prefix may be moved afterwards.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
set_target_properties(lockstep_core PROPERTIES EXPORT_NAME core)
set_target_properties(lockstep_port PROPERTIES EXPORT_NAME port)
install(TARGETS lockstep_core lockstep_port EXPORT lockstep INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ TYPE INCLUDE)
install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstep-targets.cmake DESTINATION ${config_folder})

# Every release keeps the headers of those before it working.
write_basic_package_version_file(lockstep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/lockstep-config.cmake ${PROJECT_BINARY_DIR}/lockstep-config-version.cmake
    DESTINATION ${config_folder})
install(FILES core/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/core)

if(LOCKSTEP_PROGRAM)
    install(TARGETS lockstep)
    install(DIRECTORY tests/recordings DESTINATION ${CMAKE_INSTALL_DATADIR}/lockstep)
    install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
    install(DIRECTORY docs TYPE DOC PATTERN __pycache__ EXCLUDE)
    # The manual's examples name the recordings as they lie in the checkout.
    file(RELATIVE_PATH from_manual ${CMAKE_INSTALL_FULL_DOCDIR}/tests ${CMAKE_INSTALL_FULL_DATADIR}/lockstep/recordings)
    file(CREATE_LINK ${from_manual} ${PROJECT_BINARY_DIR}/recordings SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/recordings DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests)
endif()
