add_layer(support USES views sample stores Qt6::Test PRIVATE Qt6::Network)
target_compile_definitions(support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:queuescope>")

# One program holds every suite; each file NAME_test.cpp is a CTest test that runs its own.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cpp)
add_executable(queuescope_tests main.cpp ${suites})
set_target_properties(queuescope_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 5)
target_compile_options(queuescope_tests PRIVATE -O0)
target_include_directories(queuescope_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(queuescope_tests PRIVATE support app Qt6::DBus)
add_dependencies(queuescope_tests queuescope)
foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    add_custom_command(OUTPUT ${name}.moc DEPENDS ${suite} support/moc_suite.sh
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/moc_suite.sh $<TARGET_FILE:Qt6::moc> ${suite} ${name}.moc)
    target_sources(queuescope_tests PRIVATE ${name}.moc)
    add_test(NAME ${name} COMMAND queuescope_tests ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "Totals: [0-9]+ passed, 0 failed, [1-9][0-9]* skipped")
endforeach()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(queuescope_bench ${bench_sources})
target_link_libraries(queuescope_bench PRIVATE support app)
add_dependencies(queuescope_bench queuescope)
