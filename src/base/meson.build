sources += files('arena.c', 'error.c', 'report.c')
