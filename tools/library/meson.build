# The installed C libraries, their headers and the pkg-config file. Only pb_* is visible in either.

# Before 1.0 each minor version may change the binary interface.
version_parts = meson.project_version().split('.')
soversion = version_parts[0] == '0' ? '0.' + version_parts[1] : version_parts[0]

exports = meson.current_source_dir() / 'exports.map'
shared_pullback = shared_library('pullback',
  link_whole: internal_library,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  dependencies: dependencies,
  version: meson.project_version(),
  soversion: soversion,
  install_rpath: run_path,
  install: true,
)

# Hidden symbols of an archive still clash with a program's own. So all objects are linked into
# one, in which every other name can be made local.
whole_object = custom_target(
  input: internal_library,
  output: 'whole.o',
  command: [
    cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@',
    get_option('b_lto') ? cc.get_supported_link_arguments('-flinker-output=nolto-rel') : [],
    '-Wl,-d,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive',
  ],
)
public_object = custom_target(
  input: whole_object,
  output: 'pullback.o',
  command: [
    find_program('objcopy'), '--wildcard', '--keep-global-symbol=pb_*', '@INPUT@', '@OUTPUT@',
  ],
)
static_pullback = static_library('pullback', public_object,
  dependencies: dependencies,
  link_language: 'c',
  pic: true,
  install: true,
)

install_subdir('../../include/pullback', install_dir: get_option('includedir'))

import('pkgconfig').generate(shared_pullback,
  description: 'Differentiable physics with exact, hand-written adjoints',
  libraries_private: dependencies,
)

pullback_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? static_pullback : shared_pullback,
  include_directories: public_includes,
)
meson.override_dependency('pullback', pullback_dep)
