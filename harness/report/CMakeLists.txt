lockstep_layer(report PUBLIC lockstep_check)

target_link_libraries(lockstep_report PUBLIC lockstep_scan)
