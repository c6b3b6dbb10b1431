# `check` builds this against the installed libraries; here it runs against those just built.
if not get_option('python')
  test('consumer', executable('consumer', 'consumer.c', dependencies: pullback_dep))
endif
