command_sources += files('command.c', 'options.c', 'output.c')
