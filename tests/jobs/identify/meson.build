test('identify', executable('test_identify', 'test_identify.c',
  link_args: '-Wl,--wrap=pb_step',
  dependencies: support_deps,
  override_options: 'b_lto=false',
))
