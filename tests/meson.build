cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_deps = [internal_dep, cmocka]

subdir('support')

# These folders share one program, in which each file's SUITE has its folder's name.
core_folders = ['base', 'math', 'geometry', 'vertices', 'particles', 'rigid', 'mpm', 'fem',
  'spring', 'sph', 'pbd', 'smoke', 'heat', 'forces', 'coupling', 'engine', 'tape', 'sensors',
  'targets']
core_tests = []
core_folders += 'extension'
foreach folder : core_folders
  subdir(folder)
endforeach
test_core = executable('test_core', core_tests, allocator,
  c_args: '-DSCENES="@0@"'.format(meson.project_source_root() / 'examples/scenes'),
  dependencies: support_deps,
  link_args: allocator_wraps,
  override_options: 'b_lto=false',
)
foreach folder : core_folders
  test(folder, test_core, args: folder, timeout: 120)
endforeach
test('suite_names', test_core, args: ['--has-only', core_folders])

subdir('io')
subdir('jobs')
subdir('memory')
subdir('install')
