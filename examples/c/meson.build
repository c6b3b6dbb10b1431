gradient_example = executable('gradient', 'gradient.c', dependencies: internal_dep)
test('gradient example', gradient_example, args: files('../scenes/quadruped.xml'))
