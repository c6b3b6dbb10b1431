command_sources = files('arguments.c', 'assignment.c', 'console.c', 'info.c', 'json.c', 'main.c',
                        'scene.c', 'table.c')
foreach folder : ['run', 'gradcheck', 'optimize', 'identify']
  subdir(folder)
endforeach

pullback_command = executable('pullback', command_sources,
  dependencies: internal_dep,
  install_rpath: run_path,
  install: true,
)
