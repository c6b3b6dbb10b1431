support = static_library('support', 'differences.c', 'main.c', 'testing.c', dependencies: test_deps)
support_deps = [declare_dependency(link_with: support), test_deps]

allocator = files('allocator.c')
allocator_wraps = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free'
