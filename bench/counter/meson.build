shared_module('counter', 'counter.c', dependencies: layer)
configure_file(input: layer_manifest, output: 'counter.json',
               configuration: {'name': 'counter', 'description': 'Counts passes and barriers'})
