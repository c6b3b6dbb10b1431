test('report', executable('test_report', 'test_page.c', 'test_particles.c', 'test_thinning.c',
  allocator,
  dependencies: support_deps,
  link_args: allocator_wraps,
  override_options: 'b_lto=false',
))
