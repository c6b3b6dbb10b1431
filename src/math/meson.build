sources += files(
  'box_quadratic.c',
  'cholesky.c',
  'dense.c',
  'dissection.c',
  'fronts.c',
  'fronts_plan.c',
  'lu.c',
  'mat6.c',
  'semidefinite.c',
  'sparse.c',
  'sparse/fill.c',
  'sparse/graph.c',
  'sparse/layout.c',
  'sparse/scaled.c',
  'sparse/sweeps.c',
  'sparse/symmetric.c',
  'sparse/unknowns.c',
  'sparse/unsymmetric.c',
  'sparse_solver.c',
  'quadrature.c',
  'svd.c',
  'tree_columns.c',
  'tree_matrix.c',
  'tree_panels.c',
)

# A header, not a flag, so that changing the precision rebuilds only the kernels that depend on it.
configure_file(output: 'precision.h',
  configuration: {'SINGLE_PRECISION': get_option('precision') == 'single' ? 1 : 0},
)

sources += cholmod.found() ? files('sparse/direct.c') : []
configure_file(output: 'cholmod_choice.h', configuration: {'HAS_CHOLMOD': cholmod.found() ? 1 : 0})
sources += files('octet.c')
sources += files('fourier.c')
configure_file(output: 'fftw_choice.h', configuration: {'HAS_FFTW': has_fftw ? 1 : 0})
