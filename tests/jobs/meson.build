test('ladder', executable('test_ladder', 'test_ladder.c', dependencies: test_deps))
test('team', executable('test_team', 'test_team.c',
  dependencies: [support_deps, dependency('threads')],
))

test('gradcheck', executable('test_gradcheck', 'test_gradcheck.c',
  c_args: '-DSCENES="@0@"'.format(meson.project_source_root() / 'examples/scenes'),
  link_args: '-Wl,--wrap=pb_rollout_back,--wrap=passive_force_adjoint',
  dependencies: test_deps,
  override_options: 'b_lto=false',
))
subdir('report')
subdir('optimize')
subdir('identify')
