sources += files(
  'mat6.c',
  'tree_columns.c',
  'tree_matrix.c',
)
