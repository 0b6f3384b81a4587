find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

lockstep_layer(model PUBLIC lockstep_cpu fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
lockstep_compile_as_one(lockstep_model)
