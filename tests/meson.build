cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_deps = [internal_dep, cmocka]

subdir('support')
subdir('io')
subdir('jobs')
subdir('install')
