# Debian's CMake package of xsimd asks for xtl, which it does not need.
pkg_check_modules(xsimd REQUIRED IMPORTED_TARGET xsimd)

lockstep_layer(scan PUBLIC lockstep_check lockstep_core PRIVATE PkgConfig::xsimd)

# Its vectors must round as core does.
target_compile_options(lockstep_scan PRIVATE -fno-fast-math -ffp-contract=off)
