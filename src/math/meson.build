sources += files(
  'mat6.c',
  'tree_matrix.c',
)
