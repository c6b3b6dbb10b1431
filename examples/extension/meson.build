example_laws = files('penning.c', 'yeoh.c')
example_extension = shared_module('example', 'example.c', example_laws,
  include_directories: public_includes,
  dependencies: math,
  gnu_symbol_visibility: 'hidden',
)
