sources += files('drift.c')
