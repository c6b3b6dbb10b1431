sources += files('catalogue.c', 'choice.c', 'library.c')
