find_package(ZLIB REQUIRED)
find_library(csv_library csv REQUIRED)
find_library(elf_library elf REQUIRED)
find_package(FastFloat REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

lockstep_layer(formats PUBLIC lockstep_model
    PRIVATE ${csv_library} ${elf_library} ZLIB::ZLIB FastFloat::fast_float tomlplusplus::tomlplusplus PkgConfig::zip)
lockstep_compile_as_one(lockstep_formats)
target_compile_options(lockstep_formats PRIVATE ${lockstep_warm})
