sources += files('cast.c', 'items.c', 'moment.c', 'motion.c', 'page.c', 'plot.c', 'public.c')
sources += files('record.c', 'replay.c', 'surface.c', 'swarm.c', 'swarm_record.c', 'trace.c')
sources += files('tableau.c', 'tableau_meshes.c', 'track.c', 'vtk.c')
sources += files('fabric.c', 'levels.c', 'shown_mesh.c')
