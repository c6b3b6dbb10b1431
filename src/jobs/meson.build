sources += files('ladder.c')
