project('pullback',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  # pip sets b_ndebug so. With the same flags, its build and ours share ccache's objects.
  default_options: ['c_std=c11', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2'],
)

lack_message = '''pullback needs system packages that are missing. On Debian or Ubuntu, run:

    sudo apt-get install @0@

Other systems have the same libraries under similar names.'''
if not (add_languages('c', native: false, required: false)
        and add_languages('c', native: true, required: false))
  error(lack_message.format('gcc libc6-dev'))
endif
cc = meson.get_compiler('c')

# Results must not depend on where the compiler inlines a formula, so it may not fuse or reorder
# floating-point operations. Nothing reads errno after a maths call.
compile_args = ['-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno']
compile_args += cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wno-psabi')
if get_option('target') == 'native'
  compile_args += cc.first_supported_argument('-march=native', '-mcpu=native')
elif get_option('target') != 'portable'
  compile_args += '-march=' + get_option('target')
endif
# GCC 12 otherwise copies a struct of vectors in halves on AMD processors, and the loads that follow
# wait for those to reach the cache.
compile_args += cc.get_supported_arguments('-mmove-max=256', '-mstore-max=256')
# The arenas poison their gaps where this is defined, which gcc does by itself.
if cc.get_id() == 'clang' and 'address' in get_option('b_sanitize')
  compile_args += '-D__SANITIZE_ADDRESS__'
endif
add_project_arguments(compile_args, language: 'c')

public_includes = include_directories('include')
internal_includes = [public_includes, include_directories('.')]

# All that is missing is named at once, since pip shows little but the last error.
missing = find_program('pkg-config', 'pkgconf', required: false).found() ? [] : ['pkg-config']
libraries = {}
foreach name, package : {
  'openblas': 'libopenblas-openmp-dev',
  'lapacke': 'liblapacke-dev',
  'libxml-2.0': 'libxml2-dev',
  'libzip': 'libzip-dev',
  'zlib': 'zlib1g-dev',
  'assimp': 'libassimp-dev',
  'libpng': 'libpng-dev',
  'qhull_r': 'libqhull-dev',
  'nlopt': 'libnlopt-dev',
}
  found = dependency(name, method: 'pkg-config', include_type: 'system', required: false)
  libraries += {name: found}
  missing += found.found() ? [] : package
endforeach
openmp = dependency('openmp', required: false)
if not openmp.found()
  missing += cc.get_id() == 'clang' ? 'libomp-dev' : 'libgomp1'
endif
if get_option('python')
  python = import('python').find_installation(pure: false, modules: 'cffi')
  headers = python.dependency(required: false)
  missing += headers.found() and cc.has_header('Python.h', dependencies: headers) ? [] : 'python3-dev'
endif
if missing.length() > 0
  error(lack_message.format(' '.join(missing)))
endif

# Debian keeps each build of OpenBLAS in a folder of its own, and prefers the pthread build, whose
# threads fight OpenMP's. A run path makes the loader take the OpenMP build wherever that exists.
# It holds only for direct dependencies, so OpenBLAS must be one even if only LAPACKE calls it.
fs = import('fs')
openblas_libdir = libraries['openblas'].get_variable(pkgconfig: 'libdir', default_value: '/usr/lib')
run_path = fs.parent(openblas_libdir) / 'openblas-openmp'
if fs.is_dir(run_path)
  libraries += {'openblas': declare_dependency(
    dependencies: libraries['openblas'],
    link_args: ['-Wl,-rpath,' + run_path, '-Wl,--push-state,--no-as-needed,-lopenblas,--pop-state'],
  )}
else
  run_path = ''
endif

# SuiteSparse has no pkg-config file before version 7.
cholmod = cc.find_library('cholmod', has_headers: 'suitesparse/cholmod.h',
                          required: get_option('cholmod'))

# The second library has the lock that lets threads make plans.
fftw = dependency('fftw3', method: 'pkg-config', include_type: 'system', required: get_option('fftw'))
fftw_threads = cc.find_library('fftw3_threads', required: get_option('fftw'))
has_fftw = fftw.found() and fftw_threads.found()

math = cc.find_library('m')
dependencies = [math, openmp, dependency('threads'), dependency('dl'), cholmod]
dependencies += has_fftw ? [fftw_threads, fftw] : []
foreach name, library : libraries
  dependencies += library
endforeach

sources = []
subdir('tools/report')
subdir('src')
subdir('adjoint')

# Every object, internal symbols included: for the tools and the tests.
internal_library = static_library('pullback_internal', sources,
  c_args: '-DPULLBACK_VERSION="@0@"'.format(meson.project_version()),
  include_directories: internal_includes,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internal_dep = declare_dependency(
  link_with: internal_library,
  include_directories: internal_includes,
  dependencies: dependencies,
)

subdir(get_option('python') ? 'tools/python' : 'tools/library')
if not meson.is_subproject()
  subdir('tools/cli')
  subdir('tools/bench')
  subdir('examples/c')
  subdir('examples/extension')
  subdir('tests')
  subdir('tools/fuzz')
endif
