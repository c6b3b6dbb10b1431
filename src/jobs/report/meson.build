sources += files('cast.c', 'items.c', 'motion.c', 'page.c', 'plot.c', 'public.c', 'record.c')
sources += files('replay.c', 'surface.c', 'trace.c', 'track.c')
