core_tests += files('test_materials.c', 'test_substeps.c', 'test_transfers.c')
