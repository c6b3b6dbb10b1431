test('memory', executable('test_memory', 'arenas.c', 'attempt.c', 'census.c', 'commands.c',
  'engine.c', 'jobs.c', 'refusals.c', 'requests.c', 'test_refusals.c', 'writers.c',
  objects: pullback_command.extract_all_objects(recursive: false),
  c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  link_args: '-Wl,--wrap=arena_take_from_next_chunk,--wrap=arena_rewind,--wrap=arena_clear,--wrap=main',
  dependencies: [test_deps, cc.find_library('dl', required: false)],
  link_with: [command_parts, support],
  override_options: 'b_lto=false',
), timeout: 120)
