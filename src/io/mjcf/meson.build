sources += files('actuator.c', 'body.c', 'compiler.c', 'constraint.c', 'contact.c',
  'defaults.c', 'document.c', 'equality.c',
  'geom.c', 'joint.c', 'keyframe.c', 'mass.c', 'mjcf.c', 'options.c',
  'placement.c', 'reader.c', 'shortcut.c', 'simplify.c', 'tendon.c')
sources += files('assets.c', 'mesh.c')
sources += files('attach.c', 'expansion.c', 'referrers.c', 'renaming.c', 'replicate.c')
sources += files('force.c', 'ghost.c')
sources += files('sensor.c', 'sensor_geoms.c')
sources += files('instruments.c', 'pad.c', 'scanner.c', 'signal.c', 'thermal.c')
sources += files('overlap.c', 'placed_robot.c')
sources += files('extension.c', 'setting.c')
sources += files('looks.c')
sources += files('target.c')
sources += files('attachments.c', 'coupling.c', 'hybrid.c', 'ipc.c', 'sap.c', 'tool.c')
sources += files('domain.c', 'emitter.c', 'mpm.c', 'pbd.c', 'shapes.c', 'shared_setting.c', 'sph.c')
sources += files('particle_body.c', 'particle_checks.c', 'particle_list.c', 'particle_room.c',
  'particle_traits.c', 'particle_values.c', 'standing.c')
sources += files('mesh_seams.c', 'traits.c')
sources += files('mesh_body.c', 'mesh_given.c', 'mesh_joining.c', 'mesh_outlines.c', 'mesh_pieces.c', 'mesh_sources.c',
  'mesh_values.c', 'selection.c', 'vertex_body.c')
sources += files('fem.c', 'fem_material.c')
sources += files('heat.c', 'heat_terms.c')
sources += files('spring.c', 'spring_links.c')
sources += files('smoke.c', 'smoke_dyes.c')
sources += files('hybrid_geoms.c', 'hybrid_skeleton.c')
