sources += files(
  'box_quadratic.c',
  'cholesky.c',
  'dense.c',
  'dissection.c',
  'mat6.c',
  'tree_columns.c',
  'tree_matrix.c',
  'tree_panels.c',
)
