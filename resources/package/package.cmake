# What `cmake --install` puts in place, and the .deb that CPack makes of it.
include(GNUInstallDirs)

set(CPACK_PACKAGE_NAME queuescope)
set(CPACK_PACKAGE_CONTACT "The Queuescope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Monitor, mend and run Laravel queues")
set(CPACK_PACKAGE_DESCRIPTION "Queuescope shows what is waiting in a Laravel queue, what failed and why, and
why a queue is stuck. It retries, moves and deletes jobs in bulk, with undo,
and it can run them. Nothing is installed in the application.")

set(given ${CMAKE_CURRENT_LIST_DIR})
set(made ${PROJECT_BINARY_DIR}/package)
string(TIMESTAMP build_date "%Y-%m-%d" UTC)
configure_file(${given}/queuescope.metainfo.xml.in ${made}/queuescope.metainfo.xml @ONLY)

# The program writes these from its table of commands as it is installed, so they cannot go stale.
function(generate name commands)
    # An earlier installation may have left one that belongs to root.
    install(CODE "
        file(REMOVE \"${made}/${name}\")
        execute_process(COMMAND \"$<TARGET_FILE:queuescope>\" ${commands}
            OUTPUT_FILE \"${made}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
endfunction()
generate(queuescope.1.gz "manual COMMAND gzip --best --no-name")
generate(queuescope.bash "completion bash")
generate(_queuescope "completion zsh")
generate(queuescope.fish "completion fish")

set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/queuescope)
install(TARGETS queuescope)
install(FILES ${given}/queuescope.desktop DESTINATION ${data}/applications)
install(FILES resources/icons/queuescope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ${made}/queuescope.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${made}/queuescope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/queuescope.bash DESTINATION ${data}/bash-completion/completions RENAME queuescope)
install(FILES ${made}/queuescope.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's Zsh looks in the first under /usr/local and in the second under /usr, and the prefix is not yet known.
install(FILES ${made}/_queuescope DESTINATION ${data}/zsh/site-functions)
install(FILES ${made}/_queuescope DESTINATION ${data}/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual} PATTERN "*.sh" EXCLUDE)
install(FILES ${given}/queuescope-work.service DESTINATION ${manual}/examples)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${made})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or started at run time, and so is not found among the linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, fonts-inter, fonts-noto-color-emoji, openssh-client, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "php-cli")
include(CPack)
