sources += files('attributes.c', 'inertia.c', 'names.c', 'read.c', 'text.c', 'xml.c')
sources += files('csv.c', 'decimal.c', 'npy.c', 'npz.c', 'staged_file.c', 'trajectory.c')
subdir('mjcf')
if import('fs').exists('../engine/meson.build')
  sources += files('load.c')
endif
