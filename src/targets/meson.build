# The solver waits for that of the particles.
