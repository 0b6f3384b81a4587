pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(unicorn REQUIRED unicorn)

lockstep_layer(sides PUBLIC lockstep_formats PRIVATE PkgConfig::glib)
lockstep_compile_as_one(lockstep_sides)
target_include_directories(lockstep_sides PRIVATE ${PROJECT_SOURCE_DIR}/core/include)  # For lockstep/port.h alone.
# Unicorn has its own copy of part of GLib, under the same names. It is linked first so that it goes on using that.
target_link_options(lockstep_sides INTERFACE
    LINKER:--push-state,--no-as-needed ${unicorn_LINK_LIBRARIES} LINKER:--pop-state)
