test('io/log', executable('test_log', 'tables.c', 'test_arrays.c', 'test_numbers.c', 'test_text.c',
  'test_times.c', 'test_written.c',
  link_with: reading,
  dependencies: support_deps,
))
