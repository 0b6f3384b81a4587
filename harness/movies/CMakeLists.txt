pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

lockstep_layer(movies PUBLIC lockstep_model PRIVATE lockstep_formats PkgConfig::zip)
