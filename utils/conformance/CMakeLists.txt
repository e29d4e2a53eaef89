install(FILES conform.py lit_setup.py table.py lit.cfg.py
  DESTINATION ${CMAKE_INSTALL_DATADIR}/spirnir/lit)
