shared_module('faults', 'failures.c', 'formats.c', 'limits.c', 'memory.c', dependencies: layer)
configure_file(input: layer_manifest, output: 'faults.json',
               configuration: {'name': 'faults', 'description': 'Fails calls on demand, and lowers limits'})
