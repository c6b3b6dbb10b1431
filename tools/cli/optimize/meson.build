command_sources += files('command.c', 'output.c')
