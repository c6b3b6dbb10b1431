foreach folder : ['geometry', 'rigid', 'sensors', 'engine', 'tape']
  subdir(folder)
endforeach
