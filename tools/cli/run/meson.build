command_sources += files('choice.c', 'command.c', 'output.c', 'report.c')
