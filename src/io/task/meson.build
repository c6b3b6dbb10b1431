sources += files('options.c', 'read.c')
