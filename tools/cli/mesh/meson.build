command_sources += files('command.c', 'files.c', 'output.c', 'polygons.c', 'solids.c')
