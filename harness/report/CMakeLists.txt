lockstep_layer(report PUBLIC lockstep_games)
lockstep_compile_as_one(lockstep_report)
target_compile_options(lockstep_report PRIVATE ${lockstep_cold})

file(GLOB assets CONFIGURE_DEPENDS assets/*.css assets/*.html assets/*.js)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/assets/embed.py)
add_custom_command(OUTPUT assets.cpp DEPENDS ${assets} ${embed} VERBATIM
    COMMENT "Embedding the page and its styles"
    COMMAND Python3::Interpreter ${embed} assets.cpp)
target_sources(lockstep_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
