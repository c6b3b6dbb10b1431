sources += files('law.c', 'law_fields.c')
