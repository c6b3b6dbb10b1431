sources += files('attributes.c', 'inertia.c', 'load.c', 'names.c', 'read.c', 'text.c', 'xml.c')
sources += files('csv.c', 'decimal.c', 'npy.c', 'npz.c', 'staged_file.c', 'trajectory.c')
subdir('mjcf')
