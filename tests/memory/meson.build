test('memory', executable('test_memory', 'arenas.c', 'attempt.c', 'census.c', 'engine.c', 'jobs.c',
  'refusals.c', 'requests.c', 'test_refusals.c', 'writers.c',
  c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  link_args: '-Wl,--wrap=arena_take_from_next_chunk,--wrap=arena_rewind,--wrap=arena_clear',
  dependencies: [test_deps, cc.find_library('dl', required: false)],
  link_with: support,
  override_options: 'b_lto=false',
), timeout: 120)
