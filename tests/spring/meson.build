core_tests += files('network.c', 'test_adjoints.c', 'test_motion.c', 'test_scenes.c')
