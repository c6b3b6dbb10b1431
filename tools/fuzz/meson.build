# Every build compiles the targets. Only that of tools/fuzz/run can link them.
fuzz_targets = static_library('fuzz_targets',
  'checks.c', 'csv.c', 'folder.c', 'main.c', 'mesh.c', 'mutate_number.c', 'mutate_xml.c', 'npz.c',
  'scene.c', 'snapshot.c', 'task.c', 'urdf.c',
  dependencies: internal_dep,
  build_by_default: cmocka.found(),
)
executable('fuzzer',
  link_whole: fuzz_targets,
  dependencies: internal_dep,
  link_args: ['-fsanitize=fuzzer',
              '-Wl,--wrap=fopen64,--wrap=stat64,--wrap=access,--wrap=realpath',
              '-Wl,--wrap=memory_available'],
  build_by_default: false,
)
