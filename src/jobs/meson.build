sources += files('experiment.c', 'gradcheck.c', 'ladder.c', 'point.c', 'survey.c')
