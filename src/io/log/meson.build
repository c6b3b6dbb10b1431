sources += files('archive.c', 'array.c', 'cells.c', 'column.c', 'delimited.c', 'layout.c', 'log.c')
sources += files('number.c', 'read.c', 'stamp.c', 'survey.c', 'units.c')
sources += files('si.c')
