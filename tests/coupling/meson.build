core_tests += files('test_exchange.c', 'test_faces.c', 'test_law.c', 'test_quartets.c')

foreach part : ['pairs', 'attachments', 'hybrid', 'sap', 'ipc']
  subdir(part)
endforeach
