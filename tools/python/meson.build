# Each header after those that it includes.
bound_headers = []
foreach name : ['common', 'extension', 'model', 'sim', 'tape', 'rollout', 'jacobian', 'job',
                'gradcheck', 'distance', 'surface', 'report', 'optimize', 'identify', 'snapshot',
                'listener']
  bound_headers += files('../../include/pullback' / name + '.h')
endforeach

binding_source = custom_target(
  input: ['generate_binding.py', bound_headers],
  output: '_binding.c',
  command: [python, '@INPUT0@', '@OUTPUT@', bound_headers],
)

python.extension_module('_binding', binding_source,
  dependencies: [internal_dep, python.dependency()],
  link_args: '-Wl,--exclude-libs,ALL',
  override_options: ['warning_level=0', 'werror=false'],
  install_rpath: run_path,
  install: true,
  subdir: 'pullback',
)

install_subdir('pullback', install_dir: python.get_install_dir(), exclude_directories: '__pycache__')
install_subdir('../../include', install_dir: python.get_install_dir() / 'pullback')
