# A user's project. `check` gives it consumer.c, and this checkout as subprojects/pullback.
project('parent', 'c', default_options: ['warning_level=3', 'werror=true'])
executable('consumer', 'consumer.c', dependencies: dependency('pullback', fallback: 'pullback'))
