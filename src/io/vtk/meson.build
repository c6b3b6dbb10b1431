sources += files('grid.c', 'series.c')
