pullback_command = executable('pullback',
  files('arguments.c', 'assignment.c', 'console.c', 'gradcheck.c', 'gradcheck_output.c', 'info.c',
        'json.c', 'main.c', 'run.c', 'run_output.c', 'scene.c', 'table.c'),
  dependencies: internal_dep,
  install_rpath: run_path,
  install: true,
)
