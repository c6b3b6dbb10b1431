sources += files('attributes.c', 'inertia.c', 'names.c', 'read.c', 'text.c', 'xml.c')
subdir('mjcf')
if import('fs').exists('../engine/meson.build')
  sources += files('load.c')
endif
